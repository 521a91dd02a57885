#!/bin/bash
# Runs a case to its end, over as many turns in the queue as that takes:
#
#     sbatch --time=12:00:00 scripts/slurm.sbatch CASE [cfdsim's options]
#     sbatch --nodes=2 --ntasks-per-node=4 --gres=gpu:4 scripts/slurm.sbatch CASE
#     sbatch --array=0-2 scripts/slurm.sbatch CASE --sweep 'time.cfl=0.4 0.6 0.8'
#
# Slurm warns cfdsim before the time limit, cfdsim writes a checkpoint and exits with 75, and the
# job goes back into the queue. Options given to sbatch take the place of those below.
# To stop at a checkpoint for good: scancel --batch --signal=TERM JOB
# CFDSIM names the binary; otherwise it is ./cfdsim, or the one on the PATH.
# Several tasks need the MPI build. LAUNCHER starts them; otherwise it is srun.
#
#SBATCH --job-name=cfdsim
#SBATCH --time=04:00:00
#SBATCH --cpus-per-task=4
#SBATCH --gres=gpu:1
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -u

if [[ -z ${CFDSIM:-} ]]; then
    CFDSIM=cfdsim
    [[ -x ./cfdsim ]] && CFDSIM=./cfdsim
fi
export OMP_NUM_THREADS=${OMP_NUM_THREADS:-${SLURM_CPUS_PER_TASK:-1}}

# Left to itself, cfdsim would take the CPU if the GPU is broken. A later --device overrules this.
options=()
[[ ${SLURM_JOB_GPUS:-} || ${SLURM_GPUS_ON_NODE:-0} != 0 ]] && options=(--device gpu)

# A member of an array takes its own value from each --sweep.
job=${SLURM_JOB_ID:-}
member=${SLURM_ARRAY_TASK_ID:-}
[[ $member ]] && job=${SLURM_ARRAY_JOB_ID:-$job}_$member
previous=
for word; do
    if [[ $member && ($previous == --sweep || $word == --sweep=*) ]]; then
        assignment=${word#--sweep=}
        read -ra values <<<"${assignment#*=}"
        if ((member >= ${#values[@]})); then
            echo "--sweep $assignment has no value $member: give --array=0-$((${#values[@]} - 1))" >&2
            exit 2
        fi
        word=${word%"${assignment#*=}"}${values[member]}
    fi
    options+=("$word")
    previous=$word
done

# These would come from an interactive step in which sbatch was called.
unset SLURM_STEP_NUM_TASKS SLURM_PTY_PORT
# Slurm sets only the counts that were asked for.
per_node=${SLURM_NTASKS_PER_NODE:-$((${SLURM_NTASKS_PER_GPU:-0} * ${SLURM_GPUS_ON_NODE:-0}))}
tasks=${SLURM_NTASKS:-$((${SLURM_JOB_NUM_NODES:-1} * (per_node > 0 ? per_node : 1)))}
launcher=()
stop_signal=TERM
if ((tasks > 1)); then
    if [[ $("$CFDSIM" --version) != *MPI* ]]; then
        echo "$tasks tasks need a cfdsim that was built with make MPI=1" >&2
        exit 2
    fi
    read -ra launcher <<<"${LAUNCHER:-srun --cpus-per-task=${SLURM_CPUS_PER_TASK:-1}}"
    # A launcher passes USR1 on, but on TERM it kills the ranks.
    stop_signal=USR1
fi

# The shell handles a signal only between commands or in `wait`, so cfdsim runs in the background.
"${launcher[@]}" "$CFDSIM" "${options[@]}" --resume &
solver=$!
trap 'kill -USR1 "$solver"' USR1
# SIGTERM is scancel, or a pre-emption that Slurm requeues by itself.
cancelled=false
trap 'cancelled=true; kill -"$stop_signal" "$solver"' TERM
while kill -0 "$solver" 2>/dev/null; do
    wait "$solver"
done
wait "$solver"
status=$?

if [[ $status -eq 75 && $cancelled == false ]]; then
    scontrol requeue "$job"
fi
exit "$status"
