package quarry.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import quarry.operator.crd.Key;

/**
 * Reads and generates Secrets. They are read by name in each round, and never listed or watched, so the operator needs
 * no right to that and holds no Secret that is none of its business.
 */
final class Secrets {
    static final String USERNAME = "username";
    static final String PASSWORD = "password";

    private static final int RANDOM_BYTES = 24;

    record Secret(Key key, JsonNode json) {
        Optional<String> find(String field) {
            return Optional.ofNullable(json.path("data").path(field).textValue())
                    .map(encoded -> new String(Base64.getDecoder().decode(encoded), UTF_8));
        }

        String get(String field) {
            return find(field)
                    .orElseThrow(() -> new NotReady("SecretMissing", "the Secret " + key + " has no " + field));
        }
    }

    private final Kubernetes kubernetes;

    Secrets(Kubernetes kubernetes) {
        this.kubernetes = kubernetes;
    }

    Optional<Secret> find(Key key) {
        return kubernetes.find(Kind.SECRET, key).map(json -> new Secret(key, json));
    }

    Secret get(Key key) {
        return find(key).orElseThrow(() -> new NotReady("SecretMissing", "there is no Secret " + key));
    }

    /** Sets the values of a Secret or of a patch for one. */
    static ObjectNode fill(ObjectNode secret, Map<String, String> values) {
        ObjectNode data = secret.putObject("data");
        values.forEach((field, value) -> data.put(field, Base64.getEncoder().encodeToString(value.getBytes(UTF_8))));
        return secret;
    }

    /** Needs no escaping in a URI. */
    static String randomPassword() {
        byte[] bytes = new byte[RANDOM_BYTES];
        new SecureRandom().nextBytes(bytes);
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
