import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.StandardSocketFactory;

/** Connects from a chosen address. Without it the NameNode sees every peer as 127.0.0.1. */
public class BoundSocketFactory extends StandardSocketFactory implements Configurable {
  static final String ADDRESS_KEY = "topo.test.source.address";

  private Configuration conf;
  private String address;

  @Override
  public void setConf(Configuration conf) {
    this.conf = conf;
    address = conf.get(ADDRESS_KEY, "127.0.0.1");
  }

  @Override
  public Configuration getConf() {
    return conf;
  }

  @Override
  public Socket createSocket() throws IOException {
    Socket socket = super.createSocket();
    socket.bind(new InetSocketAddress(address, 0));
    return socket;
  }

  // Hadoop shares one connection among all users of equal factories.
  @Override
  public boolean equals(Object other) {
    return other instanceof BoundSocketFactory factory && factory.address.equals(address);
  }

  @Override
  public int hashCode() {
    return address.hashCode();
  }
}
