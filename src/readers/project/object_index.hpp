#pragma once

#include "base/random.hpp"
#include "readers/project/work_unit.hpp"

namespace segue::project {

/// Objects by a key that is already well mixed. It allocates nothing for each, which would show in
/// the time that a large project takes to load.
class ObjectTable {
public:
    explicit ObjectTable(std::size_t expected);

    /// Null if there is none.
    const Object* find(GuidKey key) const { return slots_[slotOf(key)].object; }
    /// Null if it was added, else the object that has the key already.
    const Object* add(GuidKey key, const Object& object);

private:
    struct Slot {
        GuidKey key = 0;
        const Object* object = nullptr;
    };

    std::size_t slotOf(GuidKey key) const;

    std::vector<Slot> slots_;
    std::size_t count_ = 0;
};

/// Finds the objects of the work units so far by their GUIDs, and settles their clashes.
class ObjectIndex {
public:
    explicit ObjectIndex(std::size_t expected) : byGuid_(expected), byId_(expected) {}

    /// An object whose GUID or name is taken is left out, with a warning. A node whose ShortID is
    /// taken gets another, as in Wwise. Returns whether either happened.
    /// Throws Error past limits::objects.
    bool add(WorkUnit& unit, std::vector<Diagnostic>& warnings);

    /// Null if there is none.
    const Object* find(GuidKey key) const { return byGuid_.find(key); }

private:
    const Object* claimId(const Object& object);

    ObjectTable byGuid_;
    ObjectTable byId_;
    std::size_t count_ = 0;
    RandomStream spareIds_{0, 0};
};

} // namespace segue::project
