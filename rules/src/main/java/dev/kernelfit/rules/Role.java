package dev.kernelfit.rules;

/**
 * What a file is to its application on one device, which decides what it means if the file does not
 * load.
 */
public enum Role {
  /** The application needs it, as far as the input shows. */
  REQUIRED,
  /**
   * It has counterparts for other versions, platforms, vendors or GPUs. Only the one that would be
   * chosen has to load.
   */
  ALTERNATIVE,
  /**
   * It is, or it has, kernels for particular other GPUs, beside general code that loads. That is a
   * warning.
   */
  SPECIALISED,
  /** The application does without it. If it does not load, that is a warning. */
  OPTIONAL,
  /** It is never loaded, or its kernels are never launched. */
  BYSTANDER
}
