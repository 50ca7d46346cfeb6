# Which values of --tres-bind, --gpu-bind and --distribution, and which types of GPU, a submission takes.
$ t() { for value in "${@:2}"; do echo "$value: $(sbatch -Q $hold -p gpu $1$value --wrap true 2>&1 | paste -sd' ')"; done; }; hold=-H
$ t '-G1 --tres-bind=' gres/gpu:closest gres/gpu:verbose,closest gres/gpu:none gres/gpu:single:1 gres/gpu:single:0 gres/gpu:single:x gres/gpu:per_task:2 \
> gres/gpu:map:0,1 gres/gpu:map_gpu:0*2,1 gres/gpu:map_gpu:x gres/gpu:map_gpu: gres/gpu:mask_gpu:0x3 gres/gpu:mask:z gres/gpu:nonsense gres/gpu gres/gpu: gpu:closest gres:gpu:closest \
> gres/nic:closest gres/gpu:closest+gres/nic:none cpu:closest nonsense gres/gpu:verbose gres/gpu:CLOSEST gres/gpu:per_task:-1 gres/gpu:closest,verbose
  gres/gpu:closest: 
  gres/gpu:verbose,closest: 
  gres/gpu:none: 
  gres/gpu:single:1: 
  gres/gpu:single:0: 
  gres/gpu:single:x: 
  gres/gpu:per_task:2: 
  gres/gpu:map:0,1: 
  gres/gpu:map_gpu:0*2,1: 
  gres/gpu:map_gpu:x: sbatch: error: Batch job submission failed: Invalid Trackable RESource (TRES) specification
  gres/gpu:map_gpu:: 
  gres/gpu:mask_gpu:0x3: 
  gres/gpu:mask:z: sbatch: error: Batch job submission failed: Invalid Trackable RESource (TRES) specification
  gres/gpu:nonsense: sbatch: error: Batch job submission failed: Invalid Trackable RESource (TRES) specification
  gres/gpu: sbatch: error: Batch job submission failed: Invalid Trackable RESource (TRES) specification
  gres/gpu:: sbatch: error: Batch job submission failed: Invalid Trackable RESource (TRES) specification
  gpu:closest: sbatch: error: Batch job submission failed: Invalid Trackable RESource (TRES) specification
  gres:gpu:closest: sbatch: error: Batch job submission failed: Invalid Trackable RESource (TRES) specification
  gres/nic:closest: 
  gres/gpu:closest+gres/nic:none: 
  cpu:closest: sbatch: error: Batch job submission failed: Invalid Trackable RESource (TRES) specification
  nonsense: sbatch: error: Batch job submission failed: Invalid Trackable RESource (TRES) specification
  gres/gpu:verbose: sbatch: error: Batch job submission failed: Invalid Trackable RESource (TRES) specification
  gres/gpu:CLOSEST: 
  gres/gpu:per_task:-1: sbatch: error: Batch job submission failed: Invalid Trackable RESource (TRES) specification
  gres/gpu:closest,verbose: 
$ t '-G1 --gpu-bind=' closest verbose,none single:0 map_gpu:x nonsense per_task per_task:0
  closest: 
  verbose,none: 
  single:0: 
  map_gpu:x: sbatch: error: Failed to validate x, offending character is x sbatch: error: Invalid --gpu-bind argument: map_gpu:x
  nonsense: sbatch: error: Invalid --gpu-bind argument: nonsense
  per_task: sbatch: error: Invalid --gpu-bind argument: per_task
  per_task:0: 
$ t -m block:cyclic:fcyclic '*:*:*' block,Pack cyclic,NoPack block:block,pack Pack plane=2 plane=0 plane plane=x plane=2:block fcyclic block:plane=2 \
> block:arbitrary block:block:block:block block: :block :: blo cyclic:nonsense block,nonsense block,Pack,NoPack BLOCK:CYCLIC arbitrary:block block=2
  block:cyclic:fcyclic: 
  *:*:*: 
  block,Pack: 
  cyclic,NoPack: 
  block:block,pack: 
  Pack: 
  plane=2: 
  plane=0: sbatch: error: Invalid plane size or size not specified sbatch: error: Invalid --distribution specification
  plane: sbatch: error: Invalid plane size or size not specified sbatch: error: Invalid --distribution specification
  plane=x: sbatch: error: Invalid plane size or size not specified sbatch: error: Invalid --distribution specification
  plane=2:block: sbatch: error: Invalid plane size or size not specified sbatch: error: Invalid --distribution specification
  fcyclic: sbatch: error: Invalid --distribution specification
  block:plane=2: sbatch: error: Invalid --distribution specification
  block:arbitrary: sbatch: error: Invalid --distribution specification
  block:block:block:block: sbatch: error: Invalid --distribution specification
  block:: 
  :block: 
  ::: sbatch: error: Invalid --distribution specification
  blo: sbatch: error: Invalid --distribution specification
  cyclic:nonsense: sbatch: error: Invalid --distribution specification
  block,nonsense: sbatch: error: Invalid --distribution specification
  block,Pack,NoPack: sbatch: error: Invalid --distribution specification
  BLOCK:CYCLIC: 
  arbitrary:block: sbatch: error: Invalid --distribution specification
  block=2: sbatch: error: Invalid --distribution specification
$ t --gres=gpu: a100:1 A100:1 h100:1 a10:1 a100 h100 a100:0 h100:0 :1
  a100:1: 
  A100:1: 
  h100:1: 
  a10:1: 
  a100: 
  h100: 
  a100:0: 
  h100:0: 
  :1: 
$ t --gpus= h100:1 A100:1
  h100:1: 
  A100:1: 
$ t '-n1 --gpus-per-task=' h100:1
  h100:1: 
$ hold=; t --gres=gpu: A100:1 h100:1 a10:1 v100:3 h100:0
  A100:1: sbatch: error: Batch job submission failed: Requested node configuration is not available
  h100:1: sbatch: error: Batch job submission failed: Requested node configuration is not available
  a10:1: sbatch: error: Batch job submission failed: Requested node configuration is not available
  v100:3: sbatch: error: Batch job submission failed: Requested node configuration is not available
  h100:0: 
$ t --gpus= h100:1 v100:3
  h100:1: sbatch: error: Batch job submission failed: Requested node configuration is not available
  v100:3: sbatch: error: Batch job submission failed: Requested node configuration is not available
