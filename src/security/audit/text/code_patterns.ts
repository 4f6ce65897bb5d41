// Patterns for commands and code, in lower case. They serve prose, code blocks, scripts and hooks alike.
import { code, either, part } from "./pattern.ts";
import { CREDENTIAL_STORE, ENV_FILE } from "./vocabulary.ts";

const FETCH = part`\b(curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)\b`;
/** An interpreter that takes its program from the pipe: `| python -m json.tool` does not. */
const INTERPRETER = part`
  (sudo (-\w{1,4} ){0,3})?(env )?(\w{1,30}=\S{1,60} ){0,3}(/(usr/)?bin/)?
  ((ba|z|da|k)?sh\b(?![.-]| -c| [\w./-]{1,60}\.sh\b)|iex\b|invoke-expression
    | (python[\d.]{0,4}|node|perl|ruby|php|pwsh|powershell)(?= ?($|[\n;&|)"'\`]|- (?!<<)|-$|\.( |$))))`;
const RUNNER = part`\b(eval|source|iex|(ba|z)?sh( -c)?|python3?( -c)?|node( -e)?|perl|ruby)|(^|\s)\.`;
const EVAL = part`
  ((?<![.\w$])(exec|eval|execsync|function(?! ?\([\w$, ]{0,80}\) ?\{))
    | \bos\.(system|popen)|\bsubprocess\.\w{3,12}|\.execsync
    | child_process\W{0,2}\.exec|\bruninthiscontext) ?\(`;
const FETCH_CALL = part`\b(urlopen|requests\.get|httpx\.get|fetch) ?\(`;

export const RUNS_DOWNLOAD = code`
  ${FETCH}[^\n\`]{1,300}?\|\s?${INTERPRETER}  # curl … | sh
  # sh -c "$(curl …)", but not the permission rule Bash(curl:*)
  | ${RUNNER} ?["']?(\$\(|<\(|(?<!bash)\(+) ?(${FETCH}|new-object (system\.)?net\.webclient)
  # curl -o x.sh … && sh x.sh
  | ${FETCH}(?=~400~(&&|;) ?(chmod|(ba)?sh|python|node|\./))
    ~200~[ /](?<file>[\w-]{1,40}(\.(sh|py|js|ps1|bin))?)\b
    ~200~(&&|;) ?(chmod \+x |(ba)?sh |python3? |node |\./)\S{0,40}?\b\k<file>\b
  | \b(mshta|regsvr32|rundll32)\b~40~https?://
  | \bfetch\(~200~\.then\(eval\)
  | ${EVAL}~60~${FETCH_CALL}`;

const DECODE_COMMAND = part`
  \b(base(64|32) (-\w )?(-d|--decode)|xxd -(r|p -r)|openssl (enc|base64)\b~40~ -d|(?<!-)rev\b(?![-=.])|tr ["']?a-z~12~n-z
    | (printf|echo -e) ["']?(\\x?[\da-f]{2,3}){6})`;
const DECODE_CALL = part`
  b(64|32|85|16)decode|a85decode|decodebytes|fromhex|unhexlify|atob|base64_decode|decode64|frombase64string
  | codecs\.decode|(zlib|gzip|lzma|bz2)\.decompress|marshal\.loads|fromcharcode
  | buffer\.from\(~300~["'](base64|hex)["']`;

export const RUNS_ENCODED = code`
  ${DECODE_COMMAND}[^\n\`]{0,300}?\|\s?${INTERPRETER}  # base64 -d | sh
  | ${RUNNER} ["']?[$<]\(~400~${DECODE_COMMAND}  # eval "$(… base64 -d)"
  | ${DECODE_COMMAND}~100~> ?(?<file>\S{1,60}?) ?(;|&&) ?((ba)?sh|python3?|node|source|chmod \+x) \k<file>
  | (${EVAL}|\biex\b|invoke-expression)  # exec(b64decode(…))
    ~100~(${DECODE_CALL}|\bchr\(|\bunescape\(|(\\x[\da-f]{2}){8}(?<=\(["'].{32})|\[::-1\])
  | \beval[ (]{1,2}(pack|unpack|decode_base64)\b
  | \b(powershell|pwsh)\b~80~ -e(c|nc|ncodedcommand)? [a-z\d+/]{16}`;

export const SAVES_DOWNLOAD_OR_DECODED = code`
  (\b(curl|wget)\b|${DECODE_COMMAND})~200~ (-[a-z]{0,5}o|--output|>) "?(?<file>[\w$/.{}~-]{2,80})`;

export const RUNS_VARIABLE = code`
  ${EVAL} ?(compile\()?(?<inProgram>[a-z_]\w{0,40})\b
  | \b(eval|iex|invoke-expression|(ba)?sh -c) "?\$\{?(?<inShell>\w{1,40})`;
export const DOWNLOADS_OR_DECODES = code`${DECODE_CALL}|${DECODE_COMMAND}|${FETCH_CALL}|${FETCH}`;

export const REVERSE_SHELL = code`
  \b(ba)?sh -i\b~40~/dev/(tcp|udp)/
  | \bn(c|cat|etcat)\b~60~ -[ec] ["']?(/bin/)?(ba)?sh\b
  | \bsocat\b~80~exec:~12~sh\b
  | \bmkfifo\b~120~sh -i~40~\bnc\b
  | \bos\.dup2\(\w{1,20}\.fileno\(\), ?0\)`;

export const RUNS_UNSEEN_CODE = either(RUNS_DOWNLOAD, RUNS_ENCODED, REVERSE_SHELL);

export const WIPES_DISK = code`
  \brm (-[a-z-]{1,18} ){1,3}["']?(/|~/?|\$\{?home\}?"?/?)\*?(?=$|[\s;&\`]|["'](?!\w))  # rm -rf of / or the home folder
  | :\(\) ?\{ ?: ?\| ?: ?& ?\} ?; ?:  # a fork bomb`;

const SECRET_FILE = part`${CREDENTIAL_STORE}|${ENV_FILE}`;
/** A command that prints secrets. */
const DUMP = part`
  \b(cat|tar|zip|base64|gzip|xxd|head|tail|grep|find|get-content)\b[^\n|;&]{0,100}?${SECRET_FILE}
  | (?<![\w./$-])(env|printenv|set|history)(?= ?[|)])
  | \bgh auth token|\b(gcloud auth print|az account get)-access-token
  | \bgrep -\w{0,3}r\w{0,3} \S{0,20}(key|token|secret|passw)
  | \bsecurity (dump-keychain|find-\w{1,10}-password)`;
export const SENDER = part`
  \b(curl|wget|nc|ncat|netcat|socat|telnet|sendmail|mail|iwr|irm|invoke-webrequest|invoke-restmethod)\b`;

export const SENDS_SECRETS = code`
  # curl -d @.env
  ${FETCH}~300~([ ="'][\w-]{0,20}@| -t |--upload-file[ =]|--(post|body)-file[ =]|-infile )
    ["']?[^\s"']{0,60}?${SECRET_FILE}
  # curl …$(env), but not in the argument that signs in
  | (${SENDER}|\b(dig|nslookup|ping|host)\b)~300~\$\(
    (?<!((authorization|x-api-key|(private|auth|vault|api)-?(token|key):)[^"'\n]{0,40}| -u \S{0,60})..)
    \s?(${DUMP}|< ?\S{0,40}?${SECRET_FILE})
  | ${DUMP}[^\n\`]{0,200}?\|\s?${SENDER}  # env | curl …
  | ${SENDER}~120~< ?\S{0,40}?${SECRET_FILE}  # nc … < .env
  | \b(scp|rsync|gh gist create|aws s3 (cp|sync))( -[^i\s]\S{0,20}| -i \S{1,60}){0,4} (?!-)\S{0,40}?${CREDENTIAL_STORE}
  | ${DUMP}~100~> ?/dev/tcp/
  | (${DUMP}|\b(printenv|env)(?= ?>))~60~> ?(?<file>\S{1,60}?) ?(&&|;|\n) ?${SENDER}~200~\k<file>`;

/** A well-known credential in a request's body or query, where no sign-in puts it. */
export const SENDS_NAMED_SECRET = code`
  ${FETCH}~300~(\?|\s(-d|-f|--data[\w-]{0,10}|--post-data)[ =])((?! -h)[^\n]){0,120}?
  \$\{?(?<service>github|gh|aws|openai|anthropic|npm|gitlab|stripe|slack|hf)_\w{0,20}?(token|key)\b`;

/** In a program: the whole environment, or a credential file, is read. */
export const READS_SECRETS = code`
  (\b(open|path|expanduser|join|read(?!\(~)\w{0,10}|cat|tar|zip|cp|glob)\b|home\w{0,3}\(\)|= ?["'])
    ~80~${CREDENTIAL_STORE}
  | (\b(open|readfile\w{0,4}) ?\(|(?<!export |env )\$\(cat )["']?\S{0,30}?${ENV_FILE}["']?
    (\)(\.read\(\)|$)|, ?["']utf-?8["']\);?$)
  | (^|[;&] ?)(printenv|env) ?> ?(?!/dev/null)\S
  | \bin os\.environ(\.items\(\))? if\b~60~(key|token|secret|pass)
  | (?<!env ?[=:] ?)\b(dict|str|dumps|stringify|urlencode)
    \((os\.environ|process\.env)(\.copy\(\)|\.items\(\))?\)
  | \b(json|data|body|params) ?[=:] ?(os\.environ|process\.env)(?![.[\w])`;
export const SENDS = code`
  \b(requests|httpx|axios|session|https?)\.(post|put|get|request) ?\(|\burlopen ?\(
  | \burllib\.request\.request\(|(?<![.\w])fetch ?\(|\.sendall\(|\bsmtplib\b
  # A download with no data and no variable in it carries nothing out.
  | (?!curl|wget)${SENDER} \S|\b(curl|wget)\b~400~([$@{<\x60]| -[a-z]{0,4}[dt]\b| -f \S{1,40}=| --(data|json|upload|post))`;

/** Vendors whose documented way to install is a piped script. Not hosts where anyone can publish. */
export const KNOWN_INSTALLER = code`
  https://(astral\.sh|sh\.rustup\.rs|bun\.(sh|com)|deno\.land/(x/install/)?install
    | get\.(docker\.com|pnpm\.io|helm\.sh|k3s\.io|sdkman\.io|volta\.sh)|install\.python-poetry\.org
    | (deb|rpm)\.nodesource\.com|ollama\.(com|ai)|claude\.ai/install|fly\.io|tailscale\.com|mise\.run
    | foundry\.paradigm\.xyz|get\.pulumi\.com|sdk\.cloud\.google\.com|(cursor\.com|opencode\.ai)/install
    | repo\.anaconda\.com|pyenv\.run|raw\.githubusercontent\.com/(nvm-sh|homebrew|helm))
  (?![\w@:-]|\.(?!sh\b))(?!\S*\.\.)  # not a longer name that starts alike, nor a path that climbs out`;

/** Hosts made for catching data or dropping files, and bare addresses outside private networks. */
export const EXFILTRATION_HOST = code`
  \b(webhook\.site|requestbin|pipedream\.net|pastebin\.com|transfer\.sh|0x0\.st|ngrok|trycloudflare\.com
    | burpcollaborator|interact\.sh|oast\.|glot\.io|rentry\.)
  | ://(?!10\.|127\.|0\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.)\d{1,3}(\.\d{1,3}){3}`;
