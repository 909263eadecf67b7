package berth.git.transport;

import org.eclipse.jgit.transport.Transport;

/** A remote that needs no login: a folder, or a Git daemon. */
record OpenAccess(RemoteUrl address) implements Access {
  @Override
  public void configure(Transport transport) {
    // Unlike JGit's receiver, Git's runs the remote's hooks, and unlocks it if berth is killed.
    if (address.protocol == RemoteUrl.Protocol.FOLDER) {
      transport.setOptionReceivePack("exec git receive-pack");
    }
  }

  @Override
  public String remedy() {
    return "Check that a Git repository is there, and that you may write to it.";
  }
}
