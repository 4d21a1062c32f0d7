# Run with -P. Writes the scripts of FOLDER into the C++ file OUTPUT, for `scree help` to show.
file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*.in ${FOLDER}/*.asx)
set(rows "")
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name} script)
  string(APPEND rows "    {\"${name}\", R\"script(${script})script\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"script/reference.hpp\"

std::string_view scree::example_script(std::string_view file) {
  static constexpr const char* scripts[][2] = {\n${rows}  };
  for (const auto& [name, text] : scripts) {
    if (file == name) return text;
  }
  return {};
}
")
