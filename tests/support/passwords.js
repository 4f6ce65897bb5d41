// Ways in which people really hand a password to a program. `PW` marks its place.

export const WAYS = String.raw`curl -su admin:PW https://example.com
curl -uadmin:PW https://example.com
curl --user=admin:PW example.com
curl -H "X-Api-Key: PW" https://example.com
curl -H "Cookie: sid=PW" https://example.com
curl -H 'Authorization: Basic PW' example.com
curl -HX-Auth:PW example.com
curl -b sid=PW example.com
curl -d 'user=a&pw=PW' example.com/login
curl -d '{"user":"a","pw":"PW"}' example.com/login
curl --json '{"login": "PW"}' example.com
curl -F code=PW example.com
curl "https://example.com/v1/items?k=PW&page=2"
curl https://example.com/hooks/PW/send
curl -x http://a:PW@proxy:3128 example.com
curl -E client.pem:PW example.com
wget --http-passwd PW example.com
http -a a:PW example.com
git clone https://a:PW@example.com/a/b.git
git remote set-url origin https://PW@example.com/a/b.git
git -c http.extraHeader="X-Key: PW" push
svn checkout --username a --password PW svn://h/r
mongosh -u a -p PW
mongosh "mongodb+srv://a:PW@cluster.example.com/d"
sqlcmd -U sa -P PW
sqlcmd -Usa -PPW
sqlplus scott/PW@orcl
mysql -uroot -pPW app
mysqladmin -u root password PW
mysql -e "SET PASSWORD='PW'"
psql "host=h user=a password=PW"
psql -c "ALTER USER a PASSWORD 'PW'"
PGPASSWORD=PW psql -h h
redis-cli AUTH PW
redis-cli -u redis://:PW@h:6379
cqlsh h -u a -p PW
influx setup -p PW
rabbitmqctl add_user a PW
ldapsearch -D cn=admin -w PW
smbclient //h/s -U a%PW
mount -t cifs -o user=a,pass=PW //h/s /mnt
ipmitool -H h -U a -P PW power status
snmpwalk -v3 -A PW -X PW h
xfreerdp /u:a /p:PW /v:h
lftp -u a,PW h
sshpass -pPW ssh h
ssh-keygen -N PW -f id
htpasswd -b users a PW
useradd -p PW a
echo a:PW | chpasswd
echo PW | sudo -S make install
echo PW
sudo -S make install <<< 'PW'
nmcli dev wifi connect home password PW
wpa_passphrase home PW
az login -u a -p PW
aws configure set aws_secret_access_key PW
aws ssm put-parameter --name /db --value PW
gcloud sql users set-password a --password=PW
vault login PW
vault kv put kv/db value=PW
kubectl create secret generic db --from-literal=db=PW
helm install db chart --set auth.root=PW,replicas=2
terraform apply -var db=PW
ansible-playbook site.yml -e "become=PW"
heroku config:set DB=PW
gh secret set DB_PASSWORD --body PW
gh secret set DB -bPW
docker run -e DB=PW postgres
docker build --build-arg NPM=PW .
docker compose exec -T db mongosh -u a -p PW
sudo -u app env DB_PW=PW timeout 5 npm test
ssh h "mongosh -p PW"
bash -c 'sqlcmd -P PW'
twine upload -p PW
npm config set //r/:_authToken PW
npm publish --otp PW
poetry config http-basic.pypi a PW
composer config http-basic.example.com a PW
bundle config gems.example.com a:PW
cargo login PW
dotnet nuget push a.nupkg -k PW
dotnet ef database update --connection "Server=h;Uid=a;Pwd=PW;"
mvn deploy -Ddb.pw=PW
./gradlew test -PsigningPw=PW
java -jar app.jar jdbc:oracle:thin:a/PW@h:1521:d
keytool -storepass PW
openssl pkcs12 -passin pass:PW
openssl enc -aes-256-cbc -k PW
security unlock-keychain -p PW
7z x -pPW a.7z
unzip -P PW a.zip
DB_PW=PW npm start
DB_PW=PW npm test
export DB=PW && go test ./...
DB=PW; make test
./app -dsn "a:PW@tcp(h:3306)/d"
pytest --db PW tests/test_db.py
for p in PW; do ./login $p; done
./login "$(printf PW)"
./login ${"$"}{DB:-PW}
make test # the login is PW
npm test | grep -v PW`.split("\n");

/** What a test or a failing program prints. */
export const ECHOES = [
  "APP_KEY=PW",
  "STRIPE_SK=PW",
  "SMTP_AUTH=PW",
  "error: cannot log in with PW",
  "error: invalid argument 'PW' for the login",
  'Error: connect failed {"user":"a","pw":"PW"}',
  "fatal: unable to access 'https://a:PW@example.com/a.git/': refused",
  "bash: PW: command not found",
  "not ok 1 - logs in with PW",
  "FAILED tests/test_db.py::test_login[PW] - denied",
  "db.go:3:1: the login PW is written in the code (gosec)",
  "db.go:3:1: the login is written in the code (PW)",
];

export const PASSWORDS = [
  "Xk9mQ2vLp7z",
  "Tr0ub4dor&3",
  "Zq7!xK2#mP9",
  "Gk8/wolf.r-Q",
  "hunter2Pass",
  "Winter2031!",
  "k3j9x0q2m7b",
  "moth;Vb4|elk",
  "Jw5$ny(8)Tc",
  "owl@Rz6:yak",
];

export function plant(form, password) {
  return form.replace(/(?<!_)PW(?!=)/g, () => password);
}

/** The parts of a password that a text holds: any four characters in a row, or a run of three letters or digits. */
export function leakedParts(text, password, innocent = "") {
  const windows = [...password].map((_, at) => password.slice(at, at + 4)).filter((it) => it.length === 4);
  const runs = (all) => all.match(/[A-Za-z\d]{3,}/g) ?? [];
  return [
    ...windows.filter((part) => text.includes(part)),
    ...runs(password).filter((run) => runs(text).includes(run)),
  ].filter((part) => !innocent.includes(part));
}
