# Writes manifest/keys.hpp, which lists the keys of each object in manifest.schema.json. The loader
# refuses any other key. The definition "callLimit" gives keys::kCallLimit, and the top of the
# schema gives keys::kManifest.
set(MANIFEST_SCHEMA ${CMAKE_CURRENT_LIST_DIR}/../../manifest.schema.json)

function(json_keys object result)
  set(keys "")
  string(JSON count LENGTH "${object}")
  math(EXPR last "${count} - 1")
  foreach(position RANGE ${last})
    string(JSON key MEMBER "${object}" ${position})
    list(APPEND keys ${key})
  endforeach()
  set(${result} ${keys} PARENT_SCOPE)
endfunction()

function(write_manifest_keys header)
  file(READ ${MANIFEST_SCHEMA} schema)
  string(JSON definitions GET "${schema}" definitions)
  string(JSON definitions SET "${definitions}" manifest "${schema}")
  json_keys("${definitions}" names)
  foreach(name IN LISTS names)
    string(JSON properties ERROR_VARIABLE isNoObject GET "${definitions}" ${name} properties)
    if(NOT isNoObject)
      json_keys("${properties}" keys)
      list(JOIN keys "\", \"" keys)
      string(SUBSTRING ${name} 0 1 initial)
      string(SUBSTRING ${name} 1 -1 rest)
      string(TOUPPER ${initial} initial)
      string(APPEND lists "inline constexpr std::string_view k${initial}${rest}[] = {\"${keys}\"};\n")
    endif()
  endforeach()
  file(CONFIGURE OUTPUT ${header} @ONLY CONTENT [[
// Written by src/manifest/keys.cmake from manifest.schema.json.
#pragma once

#include <string_view>

namespace callgate::manifest::keys {

@lists@
}  // namespace callgate::manifest::keys
]])
endfunction()
