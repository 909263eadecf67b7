package berth.model.workload;

/** A group of workloads that policies can name. */
public enum Role {
  CORE("core"),
  USER("user"),
  PRE_PULLER("prePuller"),
  DASK("dask"),
  BUILD("build");

  private final String id;

  Role(String id) {
    this.id = id;
  }

  public String id() {
    return id;
  }
}
