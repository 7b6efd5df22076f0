headrace_library(report
  SOURCES hardware_json.cpp hardware_text.cpp kernel_xml.cpp
  USES headrace_support nlohmann_json::nlohmann_json)
