if(CPACK_SCREE_ARCH STREQUAL "native")
  message(FATAL_ERROR "This build runs only on processors like this one. Use tools/package, or set SCREE_ARCH.")
endif()
