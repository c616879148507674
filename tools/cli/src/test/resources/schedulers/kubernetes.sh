#!/usr/bin/env bash
# Gives nodes.json and pods.json of this folder to a real scheduler, and writes the names of the pods that got a node to admitted.txt.
# Run it in a network namespace of its own.
set -euo pipefail
trap 'kill -9 $(jobs -p) 2>/dev/null; wait 2>/dev/null' EXIT
ip link set lo up
export KUBECONFIG=$PWD/kubeconfig HOME=$PWD
await() { until "$@" >/dev/null 2>&1; do [ $SECONDS -lt 100 ] || { tail ./*.log; exit 1; }; sleep 0.5; done; }

openssl genrsa -out accounts.key 2048 2>/dev/null
echo test,admin,1,system:masters >tokens.csv
etcd --data-dir etcd --unsafe-no-fsync --listen-client-urls http://127.0.0.1:2379 \
  --advertise-client-urls http://127.0.0.1:2379 --listen-peer-urls http://127.0.0.1:2380 >etcd.log 2>&1 &
kube-apiserver --etcd-servers=http://127.0.0.1:2379 --bind-address=127.0.0.1 --advertise-address=127.0.0.1 \
  --endpoint-reconciler-type=none --cert-dir=certs --token-auth-file=tokens.csv \
  --service-account-issuer=https://localhost --service-account-key-file=accounts.key \
  --service-account-signing-key-file=accounts.key --service-cluster-ip-range=127.1.0.0/24 \
  --disable-admission-plugins=ServiceAccount,TaintNodesByCondition >api.log 2>&1 &
await test -s certs/apiserver.crt
kubectl config set-cluster c --server=https://127.0.0.1:6443 --certificate-authority=certs/apiserver.crt
kubectl config set-credentials u --token=test
kubectl config set-context c --cluster=c --user=u
kubectl config use-context c
await kubectl get --raw /readyz
await kubectl get namespace default
kubectl create --validate=false -f nodes.json -f pods.json >/dev/null
kube-scheduler --kubeconfig=kubeconfig --leader-elect=false --secure-port=0 >scheduler.log 2>&1 &

# A pod has its answer once it has a node, or is called unschedulable. An error of the scheduler is neither.
answered() {
  kubectl get pods --no-headers -o 'custom-columns=POD:.metadata.name,NODE:.spec.nodeName,WHY:.status.conditions[0].reason' >pods.log &&
    awk '$2 == "<none>" && $3 != "Unschedulable" { exit 1 }' pods.log
}
await answered
awk '$2 != "<none>" { print $1 }' pods.log >admitted.txt
