package quarry.cli;

import java.util.ResourceBundle;
import picocli.CommandLine.IVersionProvider;

/** The answer to {@code --version}, which Maven writes into a resource. */
final class Version implements IVersionProvider {
    // A native build runs this initializer, so the executable needs no resource.
    private static final String NUMBER =
            ResourceBundle.getBundle("quarry.cli.build").getString("version");

    @Override
    public String[] getVersion() {
        return new String[] {"Quarry " + NUMBER};
    }
}
