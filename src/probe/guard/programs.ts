// The programs that an investigation may run.
import { parseOptions, words } from "./options.ts";
import { amtool, curl, promtool } from "./queries.ts";

type Check = (args: readonly string[]) => boolean;

/** No argument makes these write a file or start another program. */
export const PLAIN: ReadonlySet<string> = new Set(words(`
  cat zcat head tail wc cut tr nl tac column paste comm diff cmp grep egrep fgrep md5sum sha256sum echo seq
  true false sleep cd pwd ls stat du df basename dirname readlink realpath which
  free uptime uname whoami id who w last nproc lscpu lsblk findmnt pgrep pidof vmstat iostat mpstat netstat
  dig nslookup host getent ping`));

/** Refuses these options. Short ones may be bundled, and GNU programs take any prefix of a long one. */
function without(short: string, long = ""): Check {
  return (args) =>
    !args.some((arg) =>
      /^--./.test(arg)
        ? words(long).some((name) => name.startsWith(arg.slice(2).split("=")[0]!))
        : arg.startsWith("-") && [...short].some((letter) => arg.includes(letter))
    );
}

const operands = (args: readonly string[], switches: string, valued = "") =>
  parseOptions(args, switches, valued)?.operands;

/** Allows these subcommands (`a:b` is two words). Only known options may come first: others may hide one. */
function verbs(allowed: string, valued = "", switches = ""): Check {
  return (args) => {
    let at = 0;
    while (args[at]?.startsWith("-")) {
      if (words(valued).includes(args[at]!)) at += 2;
      else if (words(`${valued} ${switches}`).includes(args[at]!.split("=")[0]!)) at++;
      else return false;
    }
    return words(allowed).some((verb) => verb.split(":").every((word, index) => args[at + index] === word));
  };
}

const all = (...checks: Check[]): Check => (args) => checks.every((check) => check(args));
const none = (pattern: RegExp): Check => (args) => !args.some((arg) => pattern.test(arg));

const kubectl = all(
  verbs(
    `get describe logs top events explain version api-resources api-versions cluster-info auth:can-i
     rollout:status rollout:history config:current-context config:get-contexts`,
    "-n --namespace --context --request-timeout",
  ),
  // These write files, or send the credentials elsewhere. What follows `-o` is its value, as in `-ojson`.
  none(
    /^(-(?!o)[A-Za-z]*s|--(server|kubeconfig|output[-_]directory|log[-_](file|dir)|profile|cache[-_]dir))/,
  ),
  none(/(^|[,/])secrets?($|[,/.?])/i),
);

const containers = verbs(
  `ps logs inspect stats top images info version events port diff pods inspectp inspecti statsp system:df
   container:ls container:inspect container:logs image:ls image:inspect network:ls network:inspect
   volume:ls volume:inspect compose:ps compose:logs service:ls service:ps service:logs node:ls`,
  "-n --namespace --context",
);

const awk: Check = (args) => {
  const program = operands(args, "", "-F -v")?.[0];
  return program !== undefined &&
    !/system|getline|ENVIRON|ARGV|SYMTAB|@|\\\n|(?<!\|)\|(?!\|)|print[^]*>/.test(program) &&
    none(/\/inet/)(args);
};

/** Printing a range of lines, or one substitution without the flags that write or execute. */
const SED_SCRIPT =
  /^((\d+|\$|\/[^/\\[\n]*\/)(,(\d+|\$|\/[^/\\[\n]*\/))?[pdq]|s\/[^/\\[\n]*\/[^/\\\n]*\/[gp]*)$/;

export const CHECKED: ReadonlyMap<string, Check> = new Map(Object.entries<Check>({
  kubectl,
  oc: kubectl,
  docker: containers,
  podman: containers,
  nerdctl: containers,
  crictl: containers,
  helm: all(
    verbs("list ls status history version", "-n --namespace --kube-context"),
    none(/^--kube-?(api|config)/),
  ),
  systemctl: all(
    verbs(
      "status show cat is-active is-enabled is-failed list-units list-timers list-unit-files list-dependencies",
      "",
      "--no-pager --user --failed --all",
    ),
    without("H", "host"),
  ),
  journalctl: all(
    // `--cursor` is an option of its own, and not short for `--cursor-file`.
    none(/^--cursor-/),
    without(
      "",
      `vacuum-size vacuum-time vacuum-files rotate flush sync relinquish-var smart-relinquish-var setup-keys
       update-catalog`,
    ),
  ),
  git: all(
    verbs("log show diff status blame rev-parse describe ls-files shortlog", "-C", "--no-pager"),
    without("", "output ext-diff"),
  ),
  aws: (args) =>
    /^[a-z]/.test(args[0] ?? "") && none(/^--end|^fileb?:/)(args) &&
    /^(describe-|list-|get-metric-|(filter|get)-log-events$|lookup-events$|get-caller-identity$)/.test(
      args[1] ?? "",
    ) &&
    args[1] !== "get-metric-widget-image",
  "redis-cli": (args) =>
    /^(ping|info( \w+)?|dbsize|role|slowlog (get|len)( \d+)?|client list|memory (stats|doctor)|latency (latest|doctor))$/i
      .test(operands(args, "--tls", "-h -p -n")?.join(" ") ?? ""),
  curl,
  promtool,
  amtool,
  awk,
  sed: (args) => SED_SCRIPT.test(operands(args, "-n -E -r")?.[0] ?? ""),
  jq: none(/(?<![.\w"/-])env\b|\$ENV/),
  rg: none(/^--(pre|hostname-bin)(=|$)/),
  find: none(/^-(exec|execdir|ok|okdir|delete|fls|fprint.*)$/),
  sort: without("oT", "output compress-program temporary-directory"),
  uniq: (args) => operands(args, "-c -d -u -i --count")?.length === 0,
  // The value of -I is never a word of its own: that word would set the clock.
  date: (args) =>
    operands(args.map((arg) => arg.replace(/^(-u?I|--iso-8601).*/, "-u")), "-u -R --utc", "-d --date -r")
      ?.every((arg) => arg[0] === "+") ?? false,
  hostname: (args) => operands(args, "-f -s -i -I")?.length === 0,
  // In BSD style, `e` prints each process's environment.
  ps: (args) =>
    !args.some((arg, at) => /^[a-zA-Z]*e[a-zA-Z]*$/.test(arg) && !/^-\w*[oCuU]$/.test(args[at - 1] ?? "")) &&
    none(/environ|^-\w*E/)(args),
  top: (args) => args.some((arg) => /^-\w*b/.test(arg)),
  ss: without("KD", "kill diag"),
  lsof: none(/^[-+]\w*D/),
  dmesg: (args) => operands(args, "-T -k -x -t --ctime", "-l --level --since")?.length === 0,
  ip: (args) =>
    /^(a|addr|address|r|route|l|link|neigh|rule)( (show|list|get)( .*)?)?$/
      .test(args.filter((arg) => !/^-(s|4|6|br|j|o)$/.test(arg)).join(" ")),
}));
