#!/usr/bin/env bash
# Holds a build to the promises of earlier releases.
#
#   test_release.sh STEP BUILD_DIRECTORY [MPIEXEC]
set -euxo pipefail
frozen=$(realpath "$(dirname "$0")/0.1")
build=$2
mpiexec=${3:-}
programs=$build/testCodes/release
export PATH=$build/bin:$PATH KYOHO_DEVICES=cpu OMP_NUM_THREADS=1
unset LD_LIBRARY_PATH

exports_its_names() {
  [[ $(readelf --dynamic "$build/lib/lib$1.so") == *"soname: [lib$1.so.0]"* || $1 == *_world ]]
  nm --dynamic --defined-only --format=just-symbols "$build/lib/lib$1.so" >names
  [[ -s $frozen/exports/$1.txt && -z $(grep -vxFf names "$frozen/exports/$1.txt") ]]
}

step_exports() {
  local library
  for library in kyoho g5 g6 sapporo sapporo6th gpunb gpunb_classic; do
    exports_its_names $library
  done
}

step_layouts() {
  "$programs/0.1-programs/layouts" >then
  "$programs/today-programs/layouts" >now
  grep '^Source: ' then
  diff then now
}

step_clients() {
  local program
  for program in "$programs"/{0.1,today}-programs/binary_*; do
    [[ $("$program") == "acceleration 0.7500 potential -1.5000" ]]
  done
  for program in "$programs"/{0.1,today}-programs/client_*; do
    "$program"
  done
}

# The name of mpi_ranks depends on the MPI library, so it is checked by linking and not by list.
step_mpi() {
  exports_its_names kyoho_mpi
  exports_its_names kyoho_mpi_world
  # Open MPI refuses root, and more ranks than cores.
  export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1 \
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  local program
  for program in "$programs"/{0.1,today}-programs/mpi_*; do
    [[ $("$mpiexec" -n 2 "$program") == $'-1000 2\n-1000 2' ]]
  done
}

# Every command, flag and variable of 0.1.
step_flags() {
  kyoho --help
  kyoho --version
  kyoho devices -h
  KYOHO_PRECISION=double KYOHO_KERNEL= KYOHO_VERBOSE=2 KYOHO_RESIDENT=off KYOHO_THREADS=64 \
    KYOHO_BLOCKS_PER_MULTI=2 KYOHO_CPU_VECTORS=baseline KYOHO_NPIPES=48 KYOHO_ON_ERROR=return \
    "$programs/0.1-programs/binary_grape"
  kyoho plummer 16 --seed 3 >in
  local law=(--softening 0.1 --G 2 --precision double-single --devices cpu)
  kyoho energy in "${law[@]}"
  kyoho forces - "${law[@]}" <in
  kyoho run in "${law[@]}" --order 6 --eta 0.1 --max-step 0.0625 --until 0.125 --output out \
    --every 0.125 --snapshots first --log first.csv --checkpoint saved --checkpoint-seconds 9
  kyoho run in --until 0.125 --every 0.125 --no-snapshots
  kyoho resume saved --devices cpu --until 0.25 --output later --every 0.125 --snapshots second \
    --log second.csv --checkpoint again --checkpoint-seconds 9
  kyoho resume again --until 0.375 --every 0.125 --no-snapshots --log third.csv
  ls out later first_000001.dat second_000002.dat first.csv second.csv third.csv snapshot_log.csv

  local sizes=(--nj 32 --ni 2 --seconds 0)
  kyoho bench "${sizes[@]}" --devices cpu --precision double-single --time-limit 100 --until 0.01 \
    --soak-steps 100 --csv --verbose --against "$build/lib/libg5.so" \
    --only load,step,off-centre,shuffled,lists,hermite,hermite48,sweep,linear,sixth,eighth \
    --only grape5,tree,regf,send,send-regf,double,memory,soak
  kyoho bench "${sizes[@]}" --only step --in-process
  # The full check is slow, so it gets only as far as the device.
  [[ $(kyoho check --full --devices cpu:1 2>&1) == *"cpu:1 cannot be used"* ]]
}

# same_state FILE FILE TOLERANCE: number for number, in a way that NaN fails.
same_state() {
  paste <(grep -Eo '\S+' "$1") <(grep -Eo '\S+' "$2") | awk -v tolerance="$3" '
    NF != 2 || /nan|inf/ { bad = 1 }
    { gap = $1 > $2 ? $1 - $2 : $2 - $1; if (gap > largest) largest = gap }
    END { print "largest difference", largest + 0; exit bad || NR < 99 || largest > tolerance }'
}

# Other vectors round the sums differently: by up to 8e-7 at order 4, which ran in double-single,
# and 2e-15 at the others.
step_checkpoints() {
  local -A tolerance=([4]=5e-6 [6]=1e-13 [8]=1e-13)
  local order vectors
  for order in 4 6 8; do
    for vectors in auto baseline; do
      KYOHO_CPU_VECTORS=$vectors kyoho resume "$frozen/checkpoints/v1-order$order.ckpt" --until 1 \
        --output state
      same_state state "$frozen/checkpoints/v1-order$order-at-1.txt" "${tolerance[$order]}"
    done
  done
}

# The cluster has binaries, two fields, radii, a massless particle and its own G. One merger is
# behind it, and another and an escape lie ahead. The second of the ensemble's systems has failed.
# Other vectors change the results by 2e-9.
step_checkpoints_0.2() {
  local saved=$frozen/../0.2/checkpoints
  kyoho resume "$saved/v2-cluster.ckpt" --until 0.6 --output cluster.dat
  kyoho resume "$saved/v2-past.ckpt" --until -3 --output past.dat
  kyoho resume "$saved/ensemble.ckpt" --until 1 --output-dir . >summary || [[ $? == 1 ]]
  [[ $(cut -d, -f2 summary | xargs) == "outcome reached failed reached" ]]
  cat {cluster,past,one,two}.dat >state
  same_state state "$saved/later.txt" 1e-6
}

rm -rf "${programs:?}/work/$1"
mkdir -p "$programs/work/$1"
cd "$programs/work/$1"
"step_$1"
