# Runs a random program with recursion, and writes its profile as Callgrind would. `seed` chooses the
# program. With `changed`, some of its costs, callees and counts differ.
function random(n) {
	state = state * 16807 % 2147483647
	return state % n
}

function run(f, depth,    name, cost, site, i, callee, key, spent) {
	name = active[f]++ ? "f" f "'2" : "f" f
	self[name] += cost = own[f]
	home[name] = f
	for (site = 0; depth < 5 && site < 3; site++) {
		for (i = 0; i < times[f, site]; i++) {
			callee = target[f, site]
			key = name SUBSEP site SUBSEP (active[callee] ? "f" callee "'2" : "f" callee)
			spent = run(callee, depth + 1)
			calls[key]++
			costs[key] += spent
			cost += spent
		}
	}
	active[f]--
	return cost
}

function object(name) {
	return home[name] > 8 ? "/usr/lib/libx.so" : "program"
}

BEGIN {
	state = 7919 * seed
	for (f = 0; f < 12; f++) {
		own[f] = 1 + random(50) ^ 2
		for (site = 0; site < 3; site++) {
			target[f, site] = random(4) ? f + 1 + random(4) : 1 + random(11)
			times[f, site] = target[f, site] < 12 ? random(3) + (f == 0) : 0
		}
	}
	for (n = changed ? 1 + random(8) : 0; n > 0; n--) {
		own[random(12)] = 1 + random(50) ^ 2
		times[f = random(12), site = random(3)] = random(4)
		if (random(2) || target[f, site] > 11)
			target[f, site] = 1 + random(11)
	}
	total = run(0, 0)
	print "creator: callgrind-3.19.0\nevents: Ir"
	for (name in self)
		print "ob=" object(name) "\nfn=" name "\n" 10 * home[name] + 1, self[name]
	for (key in calls) {
		split(key, part, SUBSEP)
		print "ob=" object(part[1]) "\nfn=" part[1] "\ncob=" object(part[3]) "\ncfn=" part[3]
		print "calls=" calls[key] " 1\n" 10 * home[part[1]] + 2 + part[2], costs[key]
	}
	print "totals: " total
}
