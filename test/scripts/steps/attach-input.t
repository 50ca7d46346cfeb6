# What an sattach types reaches the step, and its status is the step's.
$ mkfifo open; exec 7<>open
$ srun sh -c 'echo ready; read word; echo "heard $word"; exit 3' <&7 >out 2>/dev/null &
$ eventually 'grep -q ready out'; echo hello | sattach 1.0
  ready
  heard hello
! sattach: error: task 0 exited with exit code 3
? 3
