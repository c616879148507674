#!/usr/bin/env bash
# Starts a real slurmctld with nodes.conf of this folder, and writes what it lists to scontrol.txt.
# For each line "ID NODE CONSTRAINT" of jobs.txt, it writes the ID to admitted.txt if the job could run.
# Run it in a network namespace of its own.
set -euo pipefail
trap 'kill -9 $(jobs -p) 2>/dev/null; wait 2>/dev/null' EXIT
ip link set lo up
ip address add 127.0.0.2/8 dev lo # without a second address, its look-ups fail
plugins=$(echo "$(dirname "$(readlink -f "$(command -v slurmctld)")")"/../lib/*/slurm-wlm)
export SLURM_CONF=$PWD/slurm.conf LD_LIBRARY_PATH=$plugins
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
AuthType=auth/none
CredType=cred/none
SlurmdTimeout=0
PluginDir=$plugins
StateSaveLocation=$PWD/state
SlurmctldPidFile=$PWD/pid
GresTypes=gpu
NodeName=DEFAULT State=IDLE
Include nodes.conf
PartitionName=all Nodes=ALL Default=YES
END
slurmctld -D >slurmctld.log 2>&1 &
until scontrol show node >scontrol.txt 2>/dev/null; do [ $SECONDS -lt 30 ] || { cat slurmctld.log; exit 1; }; sleep 0.2; done
while read -r id node constraint; do
  if sbatch --test-only -w "$node" -C "$constraint" --wrap true 2>>sbatch.log; then echo "$id"; fi
done <jobs.txt >admitted.txt
