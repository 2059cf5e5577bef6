# Writes OUTPUT, which defines DashboardFiles, from the files in FOLDER.
set(type_.html "text/html")
set(type_.css "text/css")
set(type_.js "text/javascript")
file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*.html ${FOLDER}/*.css ${FOLDER}/*.js)
foreach(name ${names})
  get_filename_component(extension ${name} LAST_EXT)
  file(READ ${FOLDER}/${name} content)
  string(APPEND files "{\"${name}\", \"${type_${extension}}; charset=utf-8\", R\"embedded(${content})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"server/admin/dashboard.h\"
std::span<const statecraft::DashboardFile> statecraft::DashboardFiles() {
  static const DashboardFile files[] = {${files}};
  return files;
}
")
