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
srun --cpus-per-task="$OMP_NUM_THREADS" scree "$@" --resume --checkpoint-every 1:00:00 &
launcher=$!

# srun hands USR1 on to every rank. A trapped signal ends `wait`, so wait again.
trap 'kill -USR1 "$launcher"; interrupted=yes' USR1 TERM
interrupted=yes
while [ -n "$interrupted" ]; do
  interrupted=
  wait "$launcher"
  status=$?
done

if [ "$status" -eq 75 ]; then
  scontrol requeue "$SLURM_JOB_ID"
else
  exit "$status"
fi
