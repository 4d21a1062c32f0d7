# Configures only where a Kokkos with the OpenMP back end can be found.
cmake_minimum_required(VERSION 3.24)
project(KokkosProbe CXX)
find_package(Kokkos 3.4 REQUIRED)
if(NOT "OPENMP" IN_LIST Kokkos_DEVICES)
  message(FATAL_ERROR "This Kokkos has no OpenMP back end")
endif()
