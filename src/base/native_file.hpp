#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <system_error>

/// The system calls behind InputFile and OutputFile. Streams cannot read or write at an offset
/// from several threads.
namespace segue::native {

using Handle = std::intptr_t;

Handle openForReading(const std::filesystem::path& path, std::error_code& error);
/// Fails if the file exists.
Handle create(const std::filesystem::path& path, std::error_code& error);
/// These two may move fewer bytes than asked for. A failed read moves none.
std::size_t read(Handle file, std::uint64_t offset, std::span<std::byte> into);
std::size_t write(Handle file, std::uint64_t offset, std::span<const std::byte> bytes,
                  std::error_code& error);
std::error_code close(Handle file);

/// Makes the file and waits until nobody else holds it. The system lets go if the process dies.
Handle lock(const std::filesystem::path& path, std::error_code& error);
/// Removes the file too.
void unlock(Handle file, const std::filesystem::path& path);

} // namespace segue::native
