set(xcrypt_pass_sources)
