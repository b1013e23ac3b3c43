package quarry.ctl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static quarry.ctl.Verb.verb;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;

final class UserVerbs {
    private static final String USER = "users/{user}";
    private static final String PASSWORD_NOTE = "Without PASSWORD it is read from standard input, which keeps it out of"
            + " the process list. Put -- before a password that starts with a dash.";
    private static final int SALT_BYTES = 4;

    private UserVerbs() {}

    static List<Verb> all() {
        return List.of(
                verb("add_user USER [PASSWORD]", "Creates a user, without tags or permissions.")
                        .note(PASSWORD_NOTE)
                        .option("--pre-hashed-password", "PASSWORD is a hash from hash_password.")
                        .says("Adding user \"{user}\"")
                        .runs(UserVerbs::add),
                verb("delete_user USER", "Deletes a user, if it exists.")
                        .says("Deleting user \"{user}\"")
                        .runs(call -> call.api().deleteIfPresent(call.route(USER))),
                verb("change_password USER [PASSWORD]", "Changes a user's password.")
                        .note(PASSWORD_NOTE)
                        .says("Changing password for user \"{user}\"")
                        .runs(call -> setLogin(call, login(call))),
                verb("clear_password USER", "Removes a user's password, so that none is accepted.")
                        .says("Clearing password for user \"{user}\"")
                        .runs(call -> setLogin(call, Json.object().put("password_hash", ""))),
                verb("authenticate_user USER [PASSWORD]", "Fails unless the password is the user's.")
                        .note(PASSWORD_NOTE)
                        .says("Authenticating user \"{user}\"")
                        .runs(UserVerbs::authenticate),
                verb("hash_password [PASSWORD]", "Prints a salted SHA-256 hash, for definitions. Needs no broker.")
                        .note(PASSWORD_NOTE)
                        .runs(call -> {
                            String hash = hash(password(call));
                            call.printer.result(Json.object().put("password_hash", hash), hash);
                        }),
                verb("set_user_tags USER [TAG...]", "Replaces a user's tags.")
                        .note("The API knows administrator, monitoring, policymaker and management.")
                        .says("Setting tags for user \"{user}\"")
                        .runs(UserVerbs::setTags),
                verb("list_users", "Lists users and their tags.")
                        .says("Listing users")
                        .lists("users", Columns.of("user tags").from("user", "name")));
    }

    /** The user that the call names, which must exist. */
    static JsonNode existing(Call call) {
        Route route = call.route(USER);
        return call.api().find(route).orElseThrow(() -> Exit.NO_USER.because("there is no " + route.subject()));
    }

    private static void add(Call call) {
        Route route = call.route(USER);
        ObjectNode login = login(call);
        if (call.api().find(route).isPresent()) {
            throw Exit.SOFTWARE.because(route.subject() + " already exists");
        }
        call.api().put(route, login.set("tags", Json.array(List.of())));
        call.printer.remark("Done. The user can use no virtual host until set_permissions grants it.");
    }

    private static void setLogin(Call call, ObjectNode login) {
        call.api().put(call.route(USER), login.setAll(Json.select(existing(call), "tags")));
    }

    /** The API takes a request without a password or a hash to mean that the user is to have none. */
    private static void setTags(Call call) {
        ObjectNode user = Json.select(existing(call), "password_hash", "hashing_algorithm");
        call.api().put(call.route(USER), user.set("tags", VhostVerbs.tags(call.arguments.all("TAG"))));
    }

    private static void authenticate(Call call) {
        String user = call.arguments.get("USER");
        Route route = call.route("whoami");
        String authorization = Endpoint.authorization(user, password(call));
        Api.Answer answer = call.api().send(route, call.api().request(route).setHeader("Authorization", authorization));
        if (answer.status() != 401) {
            answer.json();
        } else if (!answer.reason().equals("Not management user")) { // Said only to one who knows the password.
            throw Exit.BAD_DATA.because("failed to authenticate user '%s': %s".formatted(user, answer.reason()));
        }
        call.printer.result(Json.object().put("result", "ok"), "Success");
    }

    private static ObjectNode login(Call call) {
        return Json.object()
                .put(call.arguments.has("--pre-hashed-password") ? "password_hash" : "password", password(call));
    }

    private static String password(Call call) {
        String password = call.arguments.find("PASSWORD").orElseGet(call.terminal::readPassword);
        if (password.isEmpty()) {
            throw Exit.BAD_DATA.because("no password was given, as an argument or on standard input");
        }
        return password;
    }

    /** RabbitMQ's scheme: the salt, then the digest of the salt and the password. */
    private static String hash(String password) {
        byte[] salt = new byte[SALT_BYTES];
        new SecureRandom().nextBytes(salt);
        try {
            MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
            sha256.update(salt);
            byte[] digest = sha256.digest(password.getBytes(UTF_8));
            return Base64.getEncoder()
                    .encodeToString(ByteBuffer.allocate(salt.length + digest.length)
                            .put(salt)
                            .put(digest)
                            .array());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
