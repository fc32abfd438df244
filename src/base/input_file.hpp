// Reading files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace headlight {

namespace fs = std::filesystem;

/// Reads a file of any kind to its end, so it may be a pipe. "-" is standard input.
std::string read_file(const std::string& path);

/// Calls `use` with the bytes of a regular file, which are mapped and not copied. A device or a FIFO is
/// refused without being opened. If another program saves over the file meanwhile, `use` may see zeros, and
/// this throws an Error that says so.
void use_regular_file(const std::string& path, const std::function<void(std::string_view)>& use);

/// A copy of what use_regular_file() gives.
std::string read_regular_file(const std::string& path);

Error changed_while_read(const std::string& path);

/// Throws what read_file() would if the file cannot be opened, without reading it.
void require_readable(const std::string& path);

/// What a file is, however its path is spelt or linked.
using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;  // device and inode

/// Empty unless `path` is an existing regular file.
std::optional<FileIdentity> identify_file(const std::string& path);

/// As identify_file(), but "-" stands for the file that standard input is redirected from, if there is one.
std::optional<FileIdentity> identify_input(const std::string& path);

/// The relative paths of all the files in a folder and its subfolders. Links are followed.
std::set<std::string> files_below(const std::string& folder);

/// The path's extension in lower case, with its dot.
std::string extension_of(const std::string& path);

/// The system's words for an errno value.
std::string error_text(int code);

}  // namespace headlight
