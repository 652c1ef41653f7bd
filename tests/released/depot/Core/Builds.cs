namespace Depot.Builds;

#if !DEBUG
public class InRelease { }
#endif
#if NET8_0
public class OnEight { }
#endif
#if WIDE
public class OnWide { }
#endif
#if RUNTIME
public class WithRuntime { }
#endif
#if ARTIFACTS
public class WithArtifacts { }
#endif
