# The tools and libraries for a build without root. See docs/start/installing.md.
name: scree
channels: [conda-forge, nodefaults]
dependencies:
  - gxx
  - cmake
  - ninja
  - mpich
  - hdf5=*=mpi_mpich_*
  - vtk
  - fmt
  - xsimd
  - nlohmann_json
  - zlib
  - python>=3.11
  - pybind11
  - numpy
  - scipy
  - pandas
  - h5py
  - matplotlib-base
  - mpi4py
