# statecraft.mjs and statecraft.wasm, for the package in this folder.
statecraft_module(bridge PUBLIC display)
statecraft_program(statecraft-wasm SOURCES bridge/main.cpp PRIVATE statecraft_bridge)
set_target_properties(statecraft-wasm PROPERTIES OUTPUT_NAME statecraft SUFFIX .mjs)
target_link_options(statecraft-wasm PRIVATE -lembind --no-entry -Wno-version-check -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web
  -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sFILESYSTEM=0
  # So that a page's Content-Security-Policy need not allow eval.
  -sDYNAMIC_EXECUTION=0)
