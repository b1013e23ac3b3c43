package quarry.cli;

import picocli.CommandLine.IVersionProvider;
import quarry.broker.Product;

/** The answer to {@code --version}. */
final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
        return new String[] {Product.NAME + " " + Product.VERSION};
    }
}
