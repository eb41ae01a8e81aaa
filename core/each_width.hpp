#pragma once

// Compiles a function, with all that it calls inline, for each width of vector; the loader picks
// the one that the processor has. It does so before ThreadSanitizer is ready.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define CAMTRIG_EACH_WIDTH \
  [[gnu::flatten, gnu::target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4")]]
#else
#define CAMTRIG_EACH_WIDTH
#endif
