// Memory pools. Allocating from them is with the other memory calls.
#include "runtime/session.hpp"

namespace gridlens::runtime {
namespace {

void get_pool(Session& session, Word pointer) {
    session.put(pointer, session.call == "cudaDeviceGetMemPool" ? session.current_pool : Pool::default_handle);
}

void set_pool(Session& session, Word /*device*/, Word handle) {
    static_cast<void>(session.pool_at(handle));
    session.current_pool = handle;
}

void create_pool(Session& session, Word pointer) {
    session.put(pointer, session.next_handle);
    session.pools[session.next_handle++] = {};
}

void destroy_pool(Session& session, Word handle) {
    if (handle == Pool::default_handle || session.pools.erase(handle) == 0) throw CallFailed(cudaErrorInvalidValue);
    if (session.current_pool == handle) session.current_pool = Pool::default_handle;
}

void trim_pool(Session& session, Word handle, Word bytes) { session.pool_at(handle).trim_to(bytes); }

/// Null for a policy, which is an int.
Word* amount_in(Pool& pool, int attribute) {
    switch (attribute) {
        case cudaMemPoolAttrReleaseThreshold: return &pool.threshold;
        case cudaMemPoolAttrReservedMemCurrent: return &pool.reserved;
        case cudaMemPoolAttrReservedMemHigh: return &pool.most_reserved;
        case cudaMemPoolAttrUsedMemCurrent: return &pool.used;
        case cudaMemPoolAttrUsedMemHigh: return &pool.most_used;
        case cudaMemPoolReuseFollowEventDependencies:
        case cudaMemPoolReuseAllowOpportunistic:
        case cudaMemPoolReuseAllowInternalDependencies: return nullptr;
        default: throw CallFailed(cudaErrorInvalidValue);
    }
}

void get_pool_attribute(Session& session, Word handle, int attribute, Word value) {
    Pool& pool = session.pool_at(handle);
    const Word* amount = amount_in(pool, attribute);
    amount ? session.put(value, *amount) : session.put(value, pool.policies.try_emplace(attribute, 1).first->second);
}

void set_pool_attribute(Session& session, Word handle, int attribute, Word value) {
    Pool& pool = session.pool_at(handle);
    Word* const amount = amount_in(pool, attribute);
    if (!amount) {
        pool.policies[attribute] = session.get<int>(value);
    } else if (amount == &pool.threshold) {
        pool.threshold = session.get<Word>(value);
    } else if (amount == &pool.used || amount == &pool.reserved || session.get<Word>(value) != 0) {
        throw CallFailed(cudaErrorInvalidValue);
    } else {
        *amount = amount == &pool.most_used ? pool.used : pool.reserved;
    }
}

}  // namespace

void add_pool_calls(Calls& calls) {
    calls.add({"cudaDeviceGetDefaultMemPool", "cudaDeviceGetMemPool"}, get_pool);
    calls.add({"cudaDeviceSetMemPool"}, set_pool);
    calls.add({"cudaMemPoolCreate"}, create_pool);
    calls.add({"cudaMemPoolDestroy"}, destroy_pool);
    calls.add({"cudaMemPoolTrimTo"}, trim_pool);
    calls.add({"cudaMemPoolGetAttribute"}, get_pool_attribute);
    calls.add({"cudaMemPoolSetAttribute"}, set_pool_attribute);
}

}  // namespace gridlens::runtime
