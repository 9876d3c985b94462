# Fails unless PROGRAM prints the same digests with 1, 2 and 8 threads.
foreach(threads 1 2 8)
  execute_process(COMMAND ${CMAKE_COMMAND} -E env OMP_NUM_THREADS=${threads} ${PROGRAM} [same_bits]
    OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "digest [0-9]+" digests "${output}")
  if(threads EQUAL 1)
    set(expected "${digests}")
  endif()
  if(NOT digests OR NOT digests STREQUAL expected)
    message(FATAL_ERROR "With ${threads} threads: ${digests}\nWith one: ${expected}")
  endif()
endforeach()
