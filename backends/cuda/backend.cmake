archbench_embed(archbench_core cuda_dialect ${CMAKE_CURRENT_LIST_DIR}/dialect.h)

# The backend declares what it calls, so the toolkit only tells the program where NVRTC is.
find_library(NVRTC_LIBRARY nvrtc HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES lib64 lib)
if(NVRTC_LIBRARY)
  get_filename_component(ARCHBENCH_CUDA_HOME "${NVRTC_LIBRARY}/../.." ABSOLUTE)
  message(STATUS "CUDA toolkit: ${ARCHBENCH_CUDA_HOME}")
else()
  message(NOTICE "No CUDA toolkit was found. archbench is built without it, and uses CUDA only "
                 "where it finds NVRTC at run time; set CUDA_HOME to a toolkit to provide that.")
endif()
