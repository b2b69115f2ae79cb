#pragma once

#include "app/looping/loop_editor.hpp"

namespace segue::server {

/// Keeps the Loop view's audio in memory from one request to the next. Any thread may use it.
class OpenLoopEditor {
public:
    /// Throws Error.
    std::shared_ptr<LoopEditor> of(const std::shared_ptr<const Source>& source) {
        const std::scoped_lock lock(mutex_);
        if (!editor_ || &editor_->source() != source.get()) {
            editor_.reset();
            editor_ = std::make_shared<LoopEditor>(source);
        }
        return editor_;
    }

    void close() {
        const std::scoped_lock lock(mutex_);
        editor_.reset();
    }

private:
    std::mutex mutex_;
    std::shared_ptr<LoopEditor> editor_;
};

} // namespace segue::server
