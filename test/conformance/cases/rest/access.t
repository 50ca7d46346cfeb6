# Tokens, and what slurmrestd answers to those who have none or ask for what is not there.
$ rest_server
$ claims() { cut -d. -f2 | jq -Rc '@base64d | fromjson | [.exp - .iat, .sun]'; }
$ scontrol token | claims; scontrol token lifespan=10 username=$USER | claims; scontrol token lifespan=infinite | claims
  [1800,"<user>"]
  [10,"<user>"]
  [2147483646,"<user>"]
$ for words in lifespan=0 lifespan=x life=10 foo; do scontrol token $words; echo $?; done 2>&1
  scontrol: error: Invalid numeric value "0" for lifespan.
  1
  scontrol: error: Invalid numeric value "x" for lifespan.
  1
  Invalid option: `life=10`
  1
  Invalid option: `foo`
  1
$ ask() { curl -s -o answer -w '%{http_code} %{content_type}\n' "$@"; }
$ ask $REST/slurm/v0.0.45/ping; cat answer
  401 text/plain
  Authentication failure (no-eol)
$ ask $REST/openapi/v3
  401 text/plain
$ ask -H "Authorization: Bearer $SLURM_JWT" $REST/slurm/v0.0.45/ping/; jq -c '.meta | .plugin, .command, .slurm.cluster' answer
  200 application/json
  {"type":"openapi/slurmctld","name":"Slurm OpenAPI slurmctld","data_parser":"data_parser/v0.0.45","accounting_storage":"accounting_storage/slurmdbd"}
  []
  "lab"
$ for path in nosuch slurm/v0.0.41/ping slurm/v0.0.42/conf openapi/v3; do ask -H "X-SLURM-USER-TOKEN: $SLURM_JWT" $REST/$path; done
  404 text/plain
  404 text/plain
  404 text/plain
  200 application/json
$ for type in application/yaml text/html; do ask -H "X-SLURM-USER-TOKEN: $SLURM_JWT" -H "Accept: $type" $REST/slurm/v0.0.44/ping; done
  200 application/yaml
  415 text/plain
$ rest PUT slurm/ping | cut -c1-42
  404 Unable to find requested URL endpoint.
$ for path in slurm/jobs slurmdb/qos; do SLURM_JWT=${SLURM_JWT}x rest GET $path; done
  511 [1007,"Protocol authentication error"]
  502 [7000,"Unable to connect to database"]
$ for API in v0.0.42 v0.0.45; do rest GET slurm/ping '' '.pings[0] | keys'; rest GET slurmdb/ping '' '.meta.plugin'; done
  200 ["hostname","latency","mode","pinged","primary","responding"]
  200 {"accounting_storage":"accounting_storage/slurmdbd","data_parser":"data_parser/v0.0.42","name":"Slurm OpenAPI slurmdbd","type":"openapi/slurmdbd"}
  200 ["hostname","latency","primary","responding","status"]
  200 {"accounting_storage":"accounting_storage/slurmdbd","data_parser":"data_parser/v0.0.45","name":"Slurm OpenAPI slurmdbd","type":"openapi/slurmdbd"}
