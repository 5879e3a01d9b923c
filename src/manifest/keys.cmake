# Writes manifest/keys.hpp, which gives the loader three things from manifest.schema.json:
# - keys: the keys of each object. The definition "callLimit" gives keys::kCallLimit, and the top of
#   the schema gives keys::kManifest.
# - choices: each `enum`. The definition or property "effect" gives choices::kEffect.
# - settings: the range and default of each number. "timeoutMs" gives settings::kTimeoutMs.
cmake_policy(VERSION 3.25)
set(MANIFEST_SCHEMA ${CMAKE_CURRENT_LIST_DIR}/../../manifest.schema.json)

# The keys of a JSON object, or the items of a JSON array.
function(json_list json result)
  string(JSON type TYPE "${json}")
  string(JSON count LENGTH "${json}")
  math(EXPR last "${count} - 1")
  set(entries "")
  foreach(position RANGE ${last})
    if(type STREQUAL OBJECT)
      string(JSON entry MEMBER "${json}" ${position})
    else()
      string(JSON entry GET "${json}" ${position})
    endif()
    list(APPEND entries ${entry})
  endforeach()
  set(${result} ${entries} PARENT_SCOPE)
endfunction()

# Adds to `keys`, `choices` and `settings` what one schema gives, and what its properties give.
function(add_constants name schema)
  string(SUBSTRING ${name} 0 1 initial)
  string(SUBSTRING ${name} 1 -1 rest)
  string(TOUPPER ${initial} initial)
  set(constant k${initial}${rest})

  string(JSON type ERROR_VARIABLE missing TYPE "${schema}" anyOf 0 enum)
  if(NOT missing)
    string(JSON schema GET "${schema}" anyOf 0)
  endif()
  string(JSON enum ERROR_VARIABLE missing GET "${schema}" enum)
  if(NOT missing)
    json_list("${enum}" words)
    list(JOIN words "\", \"" words)
    string(APPEND choices "inline constexpr std::string_view ${constant}[] = {\"${words}\"};\n")
  endif()

  string(JSON most ERROR_VARIABLE missing GET "${schema}" maximum)
  if(NOT missing)
    string(JSON least GET "${schema}" minimum)
    string(JSON default ERROR_VARIABLE missing GET "${schema}" default)
    if(missing)
      set(default 0)
    endif()
    string(APPEND settings
      "inline constexpr Setting ${constant}{\"${name}\", ${least}, ${most}, ${default}};\n")
  endif()

  string(JSON properties ERROR_VARIABLE missing GET "${schema}" properties)
  if(NOT missing)
    json_list("${properties}" names)
    list(JOIN names "\", \"" words)
    string(APPEND keys "inline constexpr std::string_view ${constant}[] = {\"${words}\"};\n")
    foreach(key IN LISTS names)
      string(JSON property GET "${properties}" ${key})
      add_constants(${key} "${property}")
    endforeach()
  endif()
  return(PROPAGATE keys choices settings)
endfunction()

function(write_manifest_keys header)
  file(READ ${MANIFEST_SCHEMA} schema)
  add_constants(manifest "${schema}")
  string(JSON definitions GET "${schema}" definitions)
  json_list("${definitions}" names)
  foreach(name IN LISTS names)
    string(JSON definition GET "${definitions}" ${name})
    add_constants(${name} "${definition}")
  endforeach()
  file(CONFIGURE OUTPUT ${header} @ONLY CONTENT [[
// Written by src/manifest/keys.cmake from manifest.schema.json.
#pragma once

#include "manifest/node.hpp"

namespace callgate::manifest::keys {
@keys@}

namespace callgate::manifest::choices {
@choices@}

namespace callgate::manifest::settings {
@settings@}
]])
endfunction()
