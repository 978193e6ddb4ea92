# rattler-build build --recipe tools/conda --output-dir build/conda-package
context:
  version: 1.1.0

package:
  name: libscorequant
  version: ${{ version }}

source:
  path: ../..

build:
  script:
    - cmake -S . -B objects -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release
    - cmake --build objects --parallel "$CPU_COUNT"
    - cmake --install objects --prefix "$PREFIX" --strip
    # Its scorequant replaces the one above, and also reads ROOT, Parquet and HDF5.
    - >-
      "$PYTHON" -m pip install --no-deps --no-build-isolation ./capi/python
      --config-settings "cmake.define.SCOREQUANT_BUILD=$PWD/objects"

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake >=3.25
    - ninja
  host:
    - openblas * pthreads*
    - libgfortran
    - libhwy
    - spdlog
    - libboost-devel
    - nlohmann_json
    - cli11
    - tomlplusplus
    - python
    - pip
    - scikit-build-core >=0.11
  run:
    - python
    - libgfortran5
    - numpy >=1.26
  run_exports:
    - ${{ pin_subpackage('libscorequant', upper_bound='x') }}
  # These are compiled in.
  ignore_run_exports:
    from_package: [openblas, spdlog, libboost-devel]

tests:
  - script:
      - scorequant --version | grep -F "${{ version }}"
      - scorequant demo

about:
  summary: Histogram bins that keep the most Fisher information, or give the smallest error in a template fit
  license: MIT AND BSD-3-Clause AND BSL-1.0
  license_file:
    - LICENSE
    - tools/licenses/
