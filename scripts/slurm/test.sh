#!/usr/bin/env bash
# Tries render-array.sh on a one-node Slurm of its own, bound to loopback. It cancels a task midway and submits
# again; the images must then equal a single run's, byte for byte. Run it as root.
set -euo pipefail
cd "$(dirname "$0")/../.."
scripts/install-packages.sh slurm
scripts/build.sh
export HEADLIGHT=$PWD/build/headlight
array_script=$PWD/scripts/slurm/render-array.sh

work=$(mktemp -d)
trap 'jobs -p | xargs -r kill; wait; rm -rf "$work"' EXIT
cd "$work"
mkdir state spool
export SLURM_CONF=$work/slurm.conf
node=$(hostname -s)
cat >slurm.conf <<CONF
ClusterName=headlight
SlurmctldHost=$node(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
NodeName=$node NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=$node Default=YES State=UP
CONF
slurmctld -D >slurmctld.log 2>&1 &
slurmd -D >slurmd.log 2>&1 &

wait_until() {
  for _ in $(seq 1200); do
    if eval "$1" >/dev/null 2>&1; then return; fi
    sleep 0.1
  done
  echo "Gave up waiting until: $1" >&2
  tail -n 20 ./*.log >&2
  exit 1
}
wait_until 'sinfo -h -o %T | grep -x idle'

job=(render knot --turntable 150 --sweep ks=0.1:0.8:8 --size 400)
first=$(sbatch --parsable --array=1-4 "$array_script" "${job[@]}" -o 'cluster/{index}.png')
wait_until 'test -e cluster/0310.png'
scancel "${first}_2"
wait_until '! squeue -h | grep .'
if "$HEADLIGHT" merge timings/*.json -o all.json; then
  echo "merge did not notice the cancelled task" >&2
  exit 1
fi

sbatch --wait --array=1-4 "$array_script" "${job[@]}" -o 'cluster/{index}.png'
"$HEADLIGHT" merge timings/*.json -o all.json
"$HEADLIGHT" "${job[@]}" -o 'single/{index}.png' --no-timings
diff -r single cluster
echo "The cluster's $(find cluster -type f | wc -l) images equal a single run's."
