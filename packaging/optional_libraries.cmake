# Run by CPack. Only the optional fpm.gpu.so needs cuFFT, so the package must not depend on it,
# also where it was installed from one of NVIDIA's packages.
file(WRITE ${CPACK_TEMPORARY_DIRECTORY}/debian/shlibs.local "libcufft 12\n")
