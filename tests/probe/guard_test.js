// The commands here are only judged. None of them runs.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseAllowlist } from "../../src/probe/allowlist.ts";
import { refuseCommand } from "../../src/probe/guard/shell.ts";

const rules = {
  variables: { PROM: "http://localhost:9090" },
  alsoAllowed: parseAllowlist("appctl status( \\w+)?").allows,
};
const linesOf = (text) => text.trim().split(/\n\s*/);

const QUERIES = linesOf(String.raw`
  kubectl -n shop get pods -o wide
  kubectl get pod api -ojson
  kubectl --context=prod logs deploy/api --since=10m --tail 200 2>&1 | grep -i error | tail -20
  kubectl get pods -A -o jsonpath='{.items[*].metadata.name}' --sort-by=.status.startTime
  kubectl rollout history deploy/api && kubectl top nodes
  docker logs --tail 50 api; docker stats --no-stream
  systemctl status nginx --no-pager || journalctl -u nginx --since '1 hour ago' -n 100
  du -sh /var/log/* 2>/dev/null | sort -rh | head
  ps aux --sort=-%cpu | head -5
  ps -eo pid,etime,cmd
  top -bn1 | head
  awk -F: '$3 > 999 || $3 == 0 {print $1}' /etc/passwd | sort | uniq -c
  sed -n '10,20p' /etc/app.conf
  grep -l 'Disk full' results/*.json
  jq '.spec.containers[].env' < pod.json
  find /var/log -name '*.gz' -mtime +7
  curl -sSG "$PROM/api/v1/query" --data-urlencode 'query=up == 0'
  curl -s -o /dev/null -w '%{http_code}' http://localhost:8080/health
  curl -sG http://localhost:9090/api/v1/query -d query=up -d 'time=1' --data step=60
  curl -sGd 'query=up @ end()' --data-urlencode 'query=up{owner="a@b"}' -XGET http://localhost:9090/
  curl -so /dev/null -H 'From: a@b' http://localhost:8080/health
  promtool query instant "$PROM" 'rate(errors[5m] @ end()) > 0'
  promtool query range --start=1 --end 2 --step=1m -o json http://localhost:9090 up
  promtool query series --match up http://localhost:9090 && promtool query labels "$PROM" job
  amtool alert query --alertmanager.url=http://localhost:9093 -si severity=critical
  amtool --alertmanager.url http://localhost:9093 -o json alert query
  cat /proc/meminfo /proc/1/status /proc/*/stat; grep -i mem /proc/meminfo; ls /proc/1/*; du -sh /*
  cd /var/log && grep -rn error . nginx/* /etc/*/* && rg timeout /srv/app
  date -Iseconds; date -u -I
  git -C /srv/app log --oneline -5
  aws ec2 describe-instances --region eu-west-1
  redis-cli -h cache info memory
  /usr/bin/date -u +%s
  ip -br addr
  appctl status db`);

const CHANGES = linesOf(String.raw`
  rm -rf /tmp/x
  r''m x
  ./cat x
  kubectl delete pod api
  kubectl -n get delete pod api
  kubectl --as get delete pod api
  kubectl rollout restart deploy/api
  kubectl exec api -- ls
  kubectl get pods -As elsewhere
  kubectl get secrets,pods -o yaml
  kubectl get pods --server=http://localhost:1
  kubectl cluster-info dump --output-directory=.claude
  kubectl get {pods,--server=x}
  docker container rm api
  helm uninstall api
  systemctl restart nginx
  journalctl --vacuum-s=1M
  terraform apply
  git push
  git -c core.pager=x log
  git diff --output=CLAUDE.md
  psql -c 'drop table x'
  aws s3 rm s3://b/k
  redis-cli flushall
  ip link set lo down
  curl -X POST http://localhost:8088/v1/remediations/1/approve
  curl -sXPOST http://localhost:1
  curl -d x http://localhost:1
  curl --data-urlencode x=1 http://localhost:1
  curl -w -G --data-urlencode x=1 http://localhost:1
  curl -so CLAUDE.md http://localhost:1
  curl -H @/etc/passwd http://localhost:1
  curl file:///etc/passwd
  curl -G -d @/etc/passwd http://localhost:1
  curl -sGd@/etc/passwd http://localhost:1
  curl -G --data=@/etc/passwd http://localhost:1
  curl -G --data-urlencode q@/etc/passwd http://localhost:1
  curl -G --data-urlencode a:b@/etc/passwd http://localhost:1
  curl -d -G http://localhost:1
  curl -sH -G -d x http://localhost:1
  curl -G -d x -X DELETE http://localhost:1
  curl -G -d x http://localhost:1 --next -d y http://localhost:1
  curl -G -T x http://localhost:1
  curl -K options http://localhost:1
  curl -w '%output{x}' http://localhost:1
  promtool query instant http://localhost:1 @/etc/passwd
  promtool query instant --http.config.file=x http://localhost:1 up
  promtool --time query tsdb instant
  promtool tsdb create-blocks-from openmetrics x
  promtool debug all http://localhost:1
  promtool check config x
  amtool alert add x
  amtool alert -r query add x
  amtool silence add alertname=x
  amtool alert query @/etc/passwd
  amtool alert query --http.config.file x
  amtool config show
  echo x > CLAUDE.md
  echo x >& CLAUDE.md
  cat a 1<> results/b.json
  echo x | tee CLAUDE.md
  sort -ro CLAUDE.md x
  sort --out=CLAUDE.md x
  sort *
  uniq a CLAUDE.md
  sed -i s/a/b/ x
  sed 's/a/b/w CLAUDE.md' x
  awk '{print ";" > "CLAUDE.md"}' x
  awk 'BEGIN {system("id")}'
  find . -delete
  rg --pre=sh x
  date 010100002030
  hostname other
  echo $(rm x)
  echo "a ${"`rm x`"}"
  echo [$(id)]
  cat <(rm x)
  ls; rm x
  ls && (rm x)
  for f in a; do cat $f; done
  sleep 100 &
  PATH=. cat x
  env
  sudo cat x
  xargs rm
  bash -c ls
  echo "$ANTHROPIC_API_KEY"
  cat /proc/1/environ
  cat /proc/*/env*
  cat /pro?/1/e*
  cat /[[:alpha:]]roc/1/[e]nviron
  cat /dev/fd/../../1/*
  cat ../../../proc/1/env*
  cat < /p*/1/env*
  tail -c +4096 /proc/1/mem
  wc --files0-from=/proc/1/environ
  du --files0-from /proc/1/environ
  cd /proc/1 && cat env*
  cd / && grep -ra TOKEN
  cd /etc && cd .. && cat proc/1/env*
  grep -ra TOKEN /proc/1
  grep -a -d recurse TOKEN /
  grep -ra TOKEN /*
  grep -Ra TOKEN /run
  rg -a TOKEN /var/run/..
  diff -a /proc/1 /proc/2
  date -I 010100002030
  jq -n env
  ps auxe
  appctl status db; appctl reset
  appctl status 'db; reset'
  cat 'unclosed`);

Deno.test("the shell guard lets an investigation's queries through", () => {
  assert.deepEqual(QUERIES.map((line) => [line, refuseCommand(line, rules)]).filter(([, why]) => why), []);
});

Deno.test("the shell guard refuses what changes, runs or leaks something", () => {
  assert.deepEqual(CHANGES.filter((line) => !refuseCommand(line, rules)), []);
});

Deno.test("a refused query says what is allowed, and its example is", () => {
  const why = refuseCommand("curl http://localhost:1 -d query=up", rules);
  const example = /as in (.*)\. /.exec(why)[1].replace("URL", "http://localhost:1");
  assert.equal(refuseCommand(example, rules), undefined);
  const misspelt = linesOf(String.raw`
    curl http://localhost:1/query?query=up
    curl http://localhost:1/query?a=1&b=2
    curl http://localhost:1/query?query=sum(up)
    /usr/bin/curl "http://localhost:1/query?time=$(date +%s)"
    uptime; curl http://localhost:1 > out.json`);
  for (const line of misspelt) assert.match(refuseCommand(line, rules), /Allowed: curl for GET/, line);
  assert.match(refuseCommand("promtool tsdb list", rules), /Allowed: promtool query instant/);
  assert.match(refuseCommand("amtool silence expire 1", rules), /Allowed: amtool alert query/);
});

Deno.test("no query makes a refused command pass, before or after it", () => {
  const joint = fc.constantFrom(" | ", " && ", " || ", "; ", "\n");
  const changes = fc.constantFrom(...CHANGES.filter((line) => !line.includes("unclosed")));
  fc.assert(
    fc.property(
      fc.constantFrom(...QUERIES),
      joint,
      changes,
      (query, by, change) =>
        Boolean(refuseCommand(query + by + change, rules) && refuseCommand(change + by + query, rules)),
    ),
    { seed: 7, numRuns: 500 },
  );
});

Deno.test("an allowlist line must match whole, and a broken one allows nothing", () => {
  const { allows, broken } = parseAllowlist("# note\r\n  fix\u00a0a|fix b  \r\n\r\nx)|(.*\r\n");
  assert.deepEqual(["fix a", "fix b", "fix a now", "sudo fix b", "", "# note"].filter(allows), [
    "fix a",
    "fix b",
  ]);
  assert.deepEqual(broken, [4]);
});
