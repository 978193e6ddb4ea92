# shellcheck shell=bash
# Sourced before mpirun: keeps Open MPI to shared memory and the loopback
# interface, and lets it run in a container, as root and on too few cores.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_plm=isolated
export OMPI_MCA_oob_tcp_if_include=lo
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
export OMPI_MCA_btl_vader_single_copy_mechanism=none
export OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_hwloc_base_binding_policy=none
export OMPI_MCA_mpi_yield_when_idle=1
# Open MPI 5 has its own names. Its launcher cannot be held to the loopback.
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
export PRTE_MCA_hwloc_default_binding_policy=none

# on_ranks N COMMAND...: unless told to pass output on as it comes, Open MPI 5
# can move the start of a long line from standard output to standard error.
on_ranks() {
  local raw=()
  [[ $(mpirun --version) != *' 5.'* ]] || raw=(--output :raw)
  mpirun "${raw[@]}" --timeout 120 -n "$@" </dev/null
}
