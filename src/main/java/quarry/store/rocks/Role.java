package quarry.store.rocks;

/** What a store is opened for. */
enum Role {
    SINGLE_NODE,
    CLUSTER_MEMBER
}
