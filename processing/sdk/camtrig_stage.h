/* All that passes between camtrig and a stage. C++ authors use stage.hpp instead.
 *
 * The stage NAME is the library NAME.so, which defines camtrig_stage_entry. NAME.gpu.so, if there
 * is one, is the same stage for the GPU. Each is loaded in a process of its own, and called in the
 * order of camtrig_stage's members. */
#ifndef CAMTRIG_STAGE_H
#define CAMTRIG_STAGE_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): this is C */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Rises with every change to this file's types. */
#define CAMTRIG_STAGE_VERSION 1

/* A call that can fail returns one, or null. It lasts until that thread's next call. */
typedef struct camtrig_error {
  const char* message; /* The cause, then what would work. */
  int is_usage;        /* A setting or an argument is wrong. */
} camtrig_error;

typedef struct camtrig_setting {
  const char* key;
  const char* accepts; /* Completes "expected ...". */
  const char* help;
  const char* value; /* As JSON, or "null" if it is left to the stage. */
  int is_path;       /* It names a file or folder that the stage reads. */
} camtrig_setting;

/* Frames come top row first, without padding; a pixel is a byte, or a word above 8 bits. */
typedef struct camtrig_clip {
  void* reader;
  const char* format;
  int32_t width, height, bits;
  int32_t mosaic; /* 0, or 1 to 4 for RGGB, BGGR, GRBG and GBRG. */
  int32_t has_times;
  int64_t frames;  /* How many to expect; -1 if unknown. */
  int64_t missing; /* How many more it lists as lost. */
  double fps;      /* 0 if unknown. */
} camtrig_clip;

typedef struct camtrig_stamp {
  int64_t number; /* From 0, skipping lost frames; -1 after the last frame. */
  int64_t utc_ns;
  int64_t exposure_ns; /* 0 if unknown. */
} camtrig_stamp;

/* Any thread may call the host, but only one at a time may use a clip. */
typedef struct camtrig_host camtrig_host;
struct camtrig_host {
  void* context;
  const char* input;
  /* The file or folder to make. It and whatever is put beside it move to the user's folder once
   * the run has succeeded. */
  const char* output;
  const char* scratch; /* A folder on the same disk, which is removed. */

  const camtrig_error* (*open)(const camtrig_host*, const char* path, camtrig_clip* clip);
  const camtrig_error* (*read)(const camtrig_host*, const camtrig_clip*, void* pixels,
                               camtrig_stamp* stamp);
  /* Passes over frames before frame `number`, if the format allows that without reading them. */
  const camtrig_error* (*skip_towards)(const camtrig_host*, const camtrig_clip*, int64_t number,
                                       int64_t* skipped);
  void (*close)(const camtrig_host*, const camtrig_clip*);
  /* `done` is 0 to 1, or -1 for no news. Like `read` it fails once the run is cancelled. */
  const camtrig_error* (*progress)(const camtrig_host*, double done);
  /* Adds a value to the result. */
  const camtrig_error* (*report)(const camtrig_host*, const char* key, const char* json);
  void (*log)(const camtrig_host*, int is_warning, const char* text);
};

/* What a call hands out lasts until it is made again. Only `run` is required. */
typedef struct camtrig_stage {
  uint32_t version; /* CAMTRIG_STAGE_VERSION */
  const char* summary;

  /* Setting `index` with its present value, or null past the last. */
  const camtrig_setting* (*setting)(size_t index);
  /* `value` is as for --set, and a path in it is relative to `base`. Returns 0 to refuse it. */
  int (*set)(size_t index, const char* value, const char* base);
  /* Checks the settings together, and lists the files that go beside `output`, up to a null. */
  const camtrig_error* (*check)(const char* output, const char* const** beside);
  /* Clears `gains` if the input is too small to be worth starting a GPU. */
  const camtrig_error* (*gains_from_gpu)(const camtrig_host*, int* gains);
  /* Starts the GPU and names it, or says why there is none. */
  const camtrig_error* (*start_gpu)(const char** name);
  const camtrig_error* (*run)(const camtrig_host*);
  /* Sets the largest difference between two outputs, or leaves that to the host. */
  const camtrig_error* (*compare)(const char* cpu, const char* gpu, double* difference);
} camtrig_stage;

__attribute__((visibility("default"))) const camtrig_stage* camtrig_stage_entry(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size) */

#endif
