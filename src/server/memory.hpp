#pragma once

namespace segue::server {

/// For after large work. glibc keeps what is freed for the thread that allocated it, and each
/// request runs on another thread, so a studio's project would else grow by a copy with each save.
void returnFreedMemory();

} // namespace segue::server
