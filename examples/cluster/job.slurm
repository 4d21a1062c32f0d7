#!/usr/bin/env bash
# Runs a script to its end, however often the job is pre-empted or runs out of time:
#
#   sbatch job.slurm in.silo [options for scree]
#
#SBATCH --ntasks=64
#SBATCH --cpus-per-task=2
#SBATCH --time=24:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append

export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}
# --fresh applies only to the first allocation.
start=--resume arguments=()
for argument; do
  if [ "$argument" != --fresh ]; then
    arguments+=("$argument")
  elif [ "${SLURM_RESTART_COUNT:-0}" = 0 ]; then
    start=--fresh
  fi
done
options=("$start" --checkpoint-every 1:00:00)
job=$SLURM_JOB_ID
if [ -n "$SLURM_ARRAY_TASK_ID" ]; then
  # One of the tasks has the SLURM_JOB_ID of the whole array, so requeueing that ID would requeue them all.
  job=${SLURM_ARRAY_JOB_ID}_${SLURM_ARRAY_TASK_ID}
  options+=(--checkpoint "task_${SLURM_ARRAY_TASK_ID}_${1##*/}.checkpoint")
fi

# USR1 says that time is running out. TERM comes from scancel, which must end the job for good, or
# from pre-emption, after which SLURM requeues it. srun hands USR1 on to every rank.
out_of_time='' terminated='' launcher=''
[[ " $* " == *" --walltime "* ]] && out_of_time=yes
stop() {
  interrupted=yes
  [ -z "$launcher" ] || kill -USR1 "$launcher"
}
trap 'out_of_time=yes; stop' USR1
trap 'terminated=yes; stop' TERM

# Add the --mpi that your cluster needs; `srun --mpi=list` shows the choice. If srun killed the other
# ranks when one exits with an error, status 75 (stopped with a checkpoint) could be lost.
srun --kill-on-bad-exit=0 --cpus-per-task="$OMP_NUM_THREADS" scree "${options[@]}" "${arguments[@]}" &
launcher=$!

# A trapped signal ends `wait`, so wait again.
interrupted=yes
while [ -n "$interrupted" ]; do
  interrupted=
  wait "$launcher"
  status=$?
done

if [ "$status" -eq 75 ] && [ -n "$out_of_time" ] && [ -z "$terminated" ]; then
  scontrol requeue "$job"
else
  exit "$status"
fi
