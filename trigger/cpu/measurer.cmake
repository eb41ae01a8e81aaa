find_package(hwy REQUIRED)
target_sources(camtrig_trigger PRIVATE cpu/measurer.cpp)
target_link_libraries(camtrig_trigger PRIVATE hwy::hwy)

# Every Highway target compiles the vector code once more, so there are few: SSE4.2 (the least an
# x86 CPU must have), AVX2 and two levels of AVX-512; NEON on Arm. Tests use the same list.
set(CAMTRIG_HIGHWAY_TARGETS
  HWY_WANT_SSE4 HWY_DISABLE_PCLMUL_AES HWY_WANT_AVX3_DL
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)"
  CACHE INTERNAL "")
target_compile_definitions(camtrig_trigger PRIVATE ${CAMTRIG_HIGHWAY_TARGETS})

# The scoring code is the same for every target, and takes minutes to instrument for all of them.
if(CAMTRIG_SANITIZE)
  set_source_files_properties(cpu/scoring.cpp PROPERTIES COMPILE_DEFINITIONS HWY_COMPILE_ONLY_STATIC)
endif()
