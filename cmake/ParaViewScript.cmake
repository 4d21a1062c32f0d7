# The program writes this script beside its output. It must stand alone, so the module that it shares with
# `scree render` takes the place of its import.
set(script_source ${PROJECT_SOURCE_DIR}/src/python/scree/render/open_in_paraview.py)
set(module_source ${PROJECT_SOURCE_DIR}/src/python/scree/readers/scene_file.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script_source} ${module_source})
file(READ ${script_source} paraview_script)
file(READ ${module_source} scene_module)
string(REGEX MATCH "from scree.readers.scene_file import [^\n]*\n" module_import "${paraview_script}")
string(REPLACE "${module_import}" "${scene_module}" paraview_script "${paraview_script}")
file(CONFIGURE OUTPUT generated/io/scene/paraview_script.inc CONTENT "R\"python(@paraview_script@)python\"\n" @ONLY)
