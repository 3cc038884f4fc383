"""How people log in: passwords, two-step codes and OpenID Connect."""
