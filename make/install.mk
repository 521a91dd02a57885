# Installing, and the source archive.
PREFIX ?= /usr/local
# Recipes quote paths, so a leading ~ is expanded here.
INSTALL_ROOT = $(DESTDIR)$(if $(filter ~ ~/%,$(firstword $(PREFIX))),$(subst ~,$(HOME),$(PREFIX)),$(PREFIX))
SHARE = $(INSTALL_ROOT)/share/cfdsim

VERSION := $(shell sed -n 's/^.define CFDSIM_VERSION "\(.*\)"/\1/p' src/base/version.h)
ARCHIVE = cfdsim-$(VERSION)
DIST_DIR ?= .

.PHONY: install uninstall dist
## install: copy the binary to PREFIX/bin, and cases, scripts and docs to PREFIX/share/cfdsim
install: $(BINARY)
	mkdir -p '$(INSTALL_ROOT)/bin' '$(SHARE)'
	install -m 755 $(BINARY) '$(INSTALL_ROOT)/bin/cfdsim'
	tar -cf - --mode=a+rX --exclude=__pycache__ --exclude=install-deps.sh --exclude=checks \
		$(wildcard configs scripts docs README.md) | tar -xf - --no-same-owner -C '$(SHARE)'

## uninstall: remove those again
uninstall:
	rm -rf '$(INSTALL_ROOT)/bin/cfdsim' '$(SHARE)'

# In a clone what git tracks; in an unpacked archive what it does not ignore.
LIST_SOURCES = [ -e .git ] && git ls-files 2>/dev/null || \
	find . -type f ! -path './build/*' ! -path './$(BUILD)/*' ! -path './$(BINARY)' \
	! -path './output/*/*' ! -path '*/__pycache__/*' ! -path './.*_cache/*' ! -name local.mk \
	! -name 'cfdsim-*.tar.gz' | cut -c3- | sort

## dist: write the source archive cfdsim-VERSION.tar.gz
dist:
	@mkdir -p $(BUILD)
	@{ $(LIST_SOURCES); } > $(BUILD)/dist.files
	tar -czf '$(DIST_DIR)/$(ARCHIVE).tar.gz' --owner=0 --group=0 --transform 's|^|$(ARCHIVE)/|S' \
		-T $(BUILD)/dist.files
