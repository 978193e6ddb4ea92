# The package runs on any Linux with this glibc or a later one.
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
# For another, give --variant python=3.12.
python: ["3.13"]
