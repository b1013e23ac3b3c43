package quarry.operator.crd;

/** Where an object is in Kubernetes. */
public record Key(String namespace, String name) {
    public Key sibling(String otherName) {
        return new Key(namespace, otherName);
    }

    public Key suffixed(String suffix) {
        return sibling(name + suffix);
    }

    @Override
    public String toString() {
        return namespace + "/" + name;
    }
}
